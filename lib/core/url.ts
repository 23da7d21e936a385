/** The path of a relative or `file:` URL. Empty for any other. */
export function pathOfUrl(url: string): string {
  const path = url.replace(/^file:(?:\/\/(?:localhost)?)?/i, "").split("?", 1)[0] ?? "";
  if (/^[a-z][a-z\d+.-]{0,30}:\/\//i.test(path)) return "";
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
