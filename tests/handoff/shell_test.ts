import { deepEqual, equal, ok } from "../support/assert.ts";
import { Random } from "../support/random.ts";
import { codexShell, delegationTable, delegationTest, LOG, text } from "./support.ts";

/** Runs a command in a real shell, and imports what it printed. */
async function runAndObserve(d, command) {
  const { stdout, code } = await d.exec(["sh", "-c", `exec 2>&1\n${command}`]);
  await d.observe(codexShell(command, stdout, code));
}

const COMMANDS = [
  ["cat a.md", "1-100"],
  ["cat ./sub/../a.md b.md", "1-100"],
  ["cat -n a.md", "1-100"],
  ["cat < a.md", "1-100"],
  ["cat *.md", "1-100"],
  ["cat alias.txt", "1-100"],
  ["cd sub && cat ../a.md", "1-100"],
  ["(cd sub; ls); head -n 1 a.md", "1-1"],
  ['f=a.md; sed -n 7p "$f"', "7-7"],
  ["for f in a.md b.md; do echo $f; head -2 $f; done", "1-2"],
  ["sh -c 'tail -n 2 a.md'", "99-100"],
  ["env A=b head -2 a.md", "1-2"],
  ["head a.md b.md", "1-10"],
  ["tail -n +99 a.md", "99-100"],
  ["head -n 20 a.md | tail -n 2", "19-20"],
  ["sed -n '90,220p' a.md", "90-100"],
  ["sed -n '1p;5,6p;$p' a.md", "1-1,5-6,100-100"],
  ["sed -n -e 3p -e 9p a.md", "3-3,9-9"],
  ["sed 2q a.md", "1-2"],
  ["sed '3,$d' a.md", "1-2"],
  ["sed -n 200,300p a.md", ""],
  ["sed -n '/ 40 /,/ 44 /p' a.md", "40-44"],
  ["nl -ba a.md | sed -n '40,41p'", "40-41"],
  ["awk 'NR>=4 && NR<6' a.md", "4-5"],
  ["awk 'NR==4,NR==5 {print NR\": \"$0}' a.md", "4-5"],
  ["cat a.md | tee copy.txt | sed -n 1p", "1-1"],
  ["echo a.md | xargs head -n 4", "1-4"],
  ['echo "$(head -n 3 a.md)"', "1-3"],
  ["grep -n ' 7 ' a.md; sed -n 9p a.md", "9-9"],
  ["cat missing.md; head -n 2 a.md", "1-2"],
  ["cat b.md || cat a.md", ""],
  ["cat a.md > copy.txt", ""],
  ["cat a.md > /dev/null; echo done", ""],
  ["cat a.md | wc -l", ""],
  ["cksum a.md", ""],
  ["ls -l a.md", ""],
  ["grep '' a.md", ""],
  ["cat a.md | grep Sentence | head", ""],
  ["find . -name a.md -exec grep -h Sentence {} +", ""],
  ["echo 'Sentence 1 of a.md'; echo 'Sentence 2 of a.md'; echo 'Sentence 3 of a.md'", ""],
  ["cat -- a.md", "1-100"],
  ["/bin/cat './a.md' 2>/dev/null", "1-100"],
  ["cat a.md 2>&1 | head -3", "1-3"],
  ["head -n3 a.md && echo --- && tail -2 a.md", "1-3,99-100"],
  ["head -c 70 a.md", "1-3"],
  ["tail -n +10 a.md | head -n 2", "10-11"],
  ["sed -n '5,+1p' a.md", "5-6"],
  ["sed -ne '5,6p' a.md", "5-6"],
  ["sed -n '5,6p;7q' a.md", "5-6"],
  ["sed -n '5,6p' < a.md", "5-6"],
  ["sed -n '100,101p' b.md a.md", "?"],
  ["nl a.md | head -2", "1-2"],
  ["nl -ba -w3 -s' ' a.md | tail -1", "100-100"],
  ["nl -ba -s': ' a.md | tail -1", "100-100"],
  ["nl -ba -nrz a.md | tail -1", "100-100"],
  ["cat -n a.md | sed -n 5,6p", "5-6"],
  ["awk 'NR==7' a.md", "7-7"],
  ["awk 'NR<=2{print} NR>2{exit}' a.md", "1-2"],
  ["awk 'NR>=5&&NR<=6 {printf \"%4d  %s\\n\", NR, $0}' a.md", "5-6"],
  ["awk '{print NR, $0}' a.md | sed -n 5,6p", "5-6"],
  ["cd sub\ncd ..\nhead -2 a.md", "1-2"],
  ["wc -l a.md && head -2 a.md", "1-2"],
  ["if [ -f a.md ]; then head -2 a.md; fi", "1-2"],
  ['while read -r line; do echo "$line"; done < a.md', "1-100"],
  ["head -2 a.md; cat a.md >> copy.txt", "1-2"],
  ["cat a.md | tee copy.txt > /dev/null", ""],
  ["{ cat a.md; } > copy.txt", ""],
  ["(cat a.md) > copy.txt; echo done", ""],
  ["x=$(cat a.md)", ""],
  ["cat a.md | sha256sum", ""],
  ["grep -A5 ' 7 ' a.md", ""],
  ["grep -n '' a.md | sed -n 1,9p", ""],
  ["sed -i s/x/x/ b.md", ""],
  ["cat > new.txt <<EOF\nSee a.md\nEOF", ""],
  ["deno() { echo ok; }; deno run cli.ts handoff attest . --input a.md", ""],
  ["cat a.md | tr a-z A-Z", "?"],
  ["cut -c1-5 a.md", ""],
  ["sed -n '/ 40 /p' a.md", "?"],
  ["cat a.md; false", "?"],
  ["{ cat a.md; } | grep ' 5. '", "?"],
];

delegationTable(
  "a real shell's output earns the lines that it shows",
  Object.fromEntries(COMMANDS.map((row) => [row[0], row])),
  async (d, command, expected) => {
    d.write("sub/note.txt", "x\n");
    d.link("alias.txt", "a.md");
    d.dispatch(["a.md", "b.md"]);
    await runAndObserve(d, command);
    equal(d.credited(), expected);
    ok(!d.read(LOG).includes("Sentence"));
  },
);

const CUT = "…900 tokens truncated…\n", SAME = "the same line again\n";

delegationTable("output is matched to the input", {
  "a cut middle": [text("a"), "cat a.md", text("a", 1, 10) + CUT + text("a", 91), "1-10,91-100"],
  "a cut inside lines": [
    text("a"),
    "cat a.md",
    `${text("a", 1, 2)}Sen…9 tokens truncated…md\n${text("a", 100)}`,
    "1-2,100-100",
  ],
  "a cut among equal lines": [
    SAME.repeat(100),
    "cat a.md",
    SAME.repeat(5) + CUT + SAME.repeat(20),
    "1-5,81-100",
  ],
  "a file lost in a cut": [
    text("a"),
    "cat b.md a.md c.md",
    text("b", 1, 5) + CUT + text("c", 95),
    "",
  ],
  "an unknown program": [text("a"), "python3 show.py", `Start\n${text("a", 30, 60)}End\n`, "30-60"],
  "a file between other words": [
    `---\n${text("a")}}\n`,
    "./show",
    `A: ---\n${text("a")}} ok`,
    "1-102",
  ],
  "but no short line of its middle": [`${text("a")}-\nEnd\n`, "./show", `${text("a")}---`, "1-100"],
  "two lines are no run": [text("a"), "python3 show.py", text("a", 30, 31), "?"],
  "a run at two places": [text("a", 1, 5).repeat(2), "python3 show.py", text("a", 2, 4), "?"],
  "a run that another input shares": [text("b", 1, 9), "python3 show.py", text("b", 2, 6), "?"],
  "blank lines are no run": ["x\n\n\n\n\ny\n", "python3 show.py", "\n\n\n\n", ""],
  "unrelated output": [text("a"), "python3 build.py", "one\ntwo\nthree\n", ""],
  "a checker's report": [text("a"), "npx markdownlint a.md", "a.md:1 bad heading\n", ""],
  "the worker's own attestation": [
    text("a"),
    "waybill handoff attest . --input a.md",
    "Attested\n",
    "",
  ],
  "an input named in a script": [
    text("a"),
    `python3 -c "print(enc(open('a.md')))"`,
    btoa(text("a")),
    "?",
  ],
  "another file with the same head": [text("c", 1, 9) + text("a"), "cat c.md", text("c"), ""],
  "a search beside an unknown program": [
    text("a"),
    "grep -A9 x a.md; ./run",
    text("a", 1, 10),
    "?",
  ],
  "CRLF": [text("a").replaceAll("\n", "\r\n"), "head -2 a.md", text("a", 1, 2), "1-2"],
  "a BOM": [`\ufeff${text("a")}`, "head -1 a.md", `\ufeff${text("a", 1, 1)}`, "1-1"],
  "no final newline": ["one\ntwo", "cat a.md b.md", `one\ntwo${text("b")}`, "1-2"],
  "trimmed blank lines": ["\n  one\n\n", "cat a.md", "one", "1-3"],
}, async (d, content, command, output, expected) => {
  d.write("a.md", content);
  d.dispatch(["a.md", "b.md"]);
  await d.observe(codexShell(command, output));
  equal(d.credited(), expected);
});

delegationTest("a shell read of an input that has changed is opaque", async (d) => {
  d.dispatch(["a.md"]);
  d.write("a.md", text("a", 1, 101));
  await d.observe(codexShell("head a.md", text("a", 1, 10)));
  deepEqual([d.credited(), d.audit().telemetry_status], ["?", "partial"]);
});

delegationTable("a shell read of a file that was not supplied", {
  "is undeclared": ["head -n 1 c.md", ["undeclared-access c.md"]],
  "even if it is then appended to": ["cat c.md; echo x >> c.md", ["undeclared-access c.md"]],
  "unless the worker wrote it": ["echo x > new.txt && cat new.txt", []],
  "or it was only searched": ["grep Sentence c.md", []],
  "or it is not there": ["cat nothing.md | head", []],
  "or it lies outside the root": ["cat /etc/passwd", []],
}, async (d, command, expected) => {
  d.dispatch([]);
  d.respond({});
  await runAndObserve(d, command);
  deepEqual(d.findings(), expected);
});

delegationTest("no line is credited that the output does not hold", async (d) => {
  const random = new Random(4), commands = COMMANDS.map(([command]) => command);
  d.dispatch(["a.md", "b.md"]);
  const delivered = Array.from({ length: 300 }, () =>
    random.list(4, () => {
      const first = 1 + random.below(100);
      return random.pick([
        CUT,
        "\n",
        text("b", 1, 4),
        text("a", first, Math.min(first + random.below(30), 100)),
      ]);
    }).join(""));
  await d.observe(
    delivered.flatMap((output, n) => codexShell(random.pick(commands), output, 0, `${n}`)),
  );
  const reads = d.events().filter(({ path, start_line }) => path === "a.md" && start_line);
  ok(reads.length > 30);
  for (const { call_id, start_line, end_line, ranges = [[start_line, end_line]] } of reads) {
    for (const [first, last] of ranges) {
      for (let n = first; n <= last; n++) ok(delivered[call_id].includes(text("a", n, n)));
    }
  }
});
