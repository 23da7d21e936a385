// What tells a path from a word, a route or a piece of code, in a sentence.

const FILE =
  /[\w\ue000*]\.(?:md|mdx|txt|json[cl]?|ya?ml|toml|ini|conf|cfg|xml|html|css|csv|tsv|log|lock|db|sqlite3?|sql|sh|py|[cm]?[jt]sx?|tex|bib|pdf|png|jpe?g|svg|gif|webp|mp[34]|wav|webm|zip|docx|xlsx|pptx|ipynb|mermaid|mmd|env|plist|service|sarif|patch)$/;
const DOT_FILE = /(?:^|\/)\.(?:\w+(?:rc|ignore|profile|attributes)|env(?:\.\w+)?|editorconfig)$/;
const ROOTED =
  /^(?:~\/|\.{1,2}\/|\.\w[\w-]*\/|\/(?:tmp|etc|var|opt|usr|home|mnt|private|data|srv|root|workspace)\/)/;
/** Software and code that are spelled like files. */
const NO_FILE =
  /(?:^|\/)(?:(?:Node|Next|Nuxt|Vue|React|Express|Three|Chart|D3)\.js|console\.log)$/i;

/** Outside inline code, `and/or` is no path, so more is asked of it. */
export function isWrittenPath(text: string, isCode: boolean): boolean {
  if (/[\s()=@#[:!]/.test(text) || NO_FILE.test(text)) return false;
  if (FILE.test(text) || DOT_FILE.test(text) || ROOTED.test(text)) return true;
  return isCode && !text.startsWith("/") && /\/(?:$|.*[./])/.test(text);
}
