// Files of any size for the scanners: one usual file of each language, and shapes that cost most.

export interface LargeFile {
  name: string;
  head?: string;
  /** What is repeated until the file is full. */
  piece(n: number): string;
  tail?: string;
}

const id = (n: number): string => n.toString(36);
const CHOICES = Array.from({ length: 48 }, (_, n) => `"x${n}"`).join(", ");

// deno-fmt-ignore
export const LARGE_FILES: readonly LargeFile[] = [
  { name: "usual.py", head: "API = 'https://a.example'\n",
    piece: (n) => `def f${n}(a):\n    r = requests.get(f"{API}/{a}")\n    open("o${n % 50}.txt", "w").write(r.text)\n    return f${n + 1}(a)\n` },
  { name: "one-function.py", head: "def f():\n", piece: (n) => ` v${id(n)} = 1\n` },
  { name: "many-values.py", head: `for a in [${CHOICES}]: pass\n`, piece: (n) => `v${id(n)} = a + a\n` },

  { name: "usual.js", head: "const API = 'https://a.example/';\n",
    piece: (n) => `async function f${n}(a) {\n  fs.writeFileSync("o${n % 50}", await fetch(API + a));\n  return f${n + 1}(a);\n}\n` },
  { name: "minified.js", head: "(function(){", tail: "})()",
    piece: (n) => `function f${n}(a,b){var c=a.x(b,"s${n % 99}");if(c){return g(c,1)}return a+b};` },
  { name: "nested-arrows.js", head: "f = ", piece: () => "a=>", tail: "1" },

  { name: "usual.sh",
    piece: (n) => `f${n}() {\n  local v${n}="$1"\n  curl -s "https://a.example/$v${n}" | jq . > "o${n % 50}"\n}\nf${n} x\n` },
  { name: "many-variables.sh", head: "f() { :; }\nf a\n", piece: (n) => `v${id(n)}=a\n` },

  { name: "usual.ps1",
    piece: (n) => `$v${n} = Invoke-RestMethod -Uri "https://a.example/$a"\nif ($v${n}) { Set-Content o${n % 50} $v${n} }\n` },
  { name: "one-string.ps1", head: `$a = "${"x".repeat(500)}"\n$b = "`, piece: () => "$a", tail: '"' },

  { name: "usual.md",
    piece: (n) => `## Step ${n}\n\nRun \`git status\`, then save it to \`o${n % 50}.md\`.\n\n~~~sh\ncurl https://a.example/${n}\n~~~\n\n` },
  { name: "one-paragraph.md", piece: () => "`a` | " },
  { name: "many-headings.md", piece: () => "#\n" },
];

/** As many pieces as fit into `size` characters. */
export function textOf({ head = "", piece, tail = "" }: LargeFile, size: number): string {
  const parts = [head];
  for (let n = 0, left = size - head.length - tail.length; left >= piece(n).length; n++) {
    parts.push(piece(n));
    left -= piece(n).length;
  }
  return parts.join("") + tail;
}
