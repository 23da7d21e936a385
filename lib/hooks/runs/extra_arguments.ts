// What an agent's own arguments do to a run. The tables cover colcon, CTest, GoogleTest, pytest,
// make, cargo and go.

const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** With one of these, the program succeeds without doing its work. */
const SKIPPING = names(`-h -help --help --version --dry-run --just-print --question --no-run
  --collect-only --collectonly --co --setup-plan --setup-only --fixtures --markers --cache-show
  -N --show-only --print-labels --list --list-presets -list --gtest_list_tests`);

/** Others give these letters other meanings. make's can also ignore failures, or go elsewhere. */
const SKIPPING_BY_PROGRAM = new Map([
  ["make", names("-n -q -t -v -i --ignore-errors -C --directory -f --file")],
  ["ninja", names("-n")],
  ["pytest", names("-V")],
]);

const NARROWING = names(`-k -m --deselect --ignore --ignore-glob --lf --last-failed --sw --stepwise
  -R -E -L -LE -I --tests-regex --exclude-regex --label-regex --label-exclude --rerun-failed
  --gtest_filter --base-paths --paths --package --test --skip -run -short --filter
  GTEST_FILTER PYTEST_ADDOPTS`);

/** The path after one of these is no test. */
const TAKES_PATH = names(`--junitxml --junit-xml --output-junit --output-log --log-file --basetemp
  --cov --rootdir --test-dir --test-result-base --build-base --install-base`);

const PACKAGE_OPTION = /^--packages-/;
const INCLUDING_OPTION = /^--packages-(?:select|up-to|above|above-and-dependencies)$/;
const TEST_PATH = /\/|::|\.py$|^tests?$/;

/** `--gtest_filter=a` gives `--gtest_filter`. colcon wants a space before a flag that it hands on. */
function nameOf(word: string): string {
  return word.trim().replace(/[=\s].*/s, "");
}

export function skipsTheRun(program: string, extra: readonly string[]): boolean {
  const own = SKIPPING_BY_PROGRAM.get(program);
  // A variable such as PYTEST_ADDOPTS holds arguments of its own.
  return extra.flatMap((word) => word.split(/[=\s]/))
    .some((name) => SKIPPING.has(name) || own?.has(name));
}

/** Whether only some of the tests were asked for. */
export function narrowsTheRun(extra: readonly string[]): boolean {
  return extra.some((word, at) => {
    const name = nameOf(word);
    if (NARROWING.has(name) || PACKAGE_OPTION.test(name)) return true;
    const isOperand = name === word && !word.startsWith("-") &&
      !TAKES_PATH.has(extra[at - 1] ?? "");
    return isOperand && TEST_PATH.test(word);
  });
}

/** The packages that colcon was told to take. `undefined` if it was not told to choose. */
export function chosenPackages(extra: readonly string[]): string[] | undefined {
  if (!extra.some((word) => PACKAGE_OPTION.test(word))) return undefined;
  let option = "";
  return extra.flatMap((word) => word.split("=")).filter((word) => {
    if (word.startsWith("-")) option = word;
    return word !== option && INCLUDING_OPTION.test(option);
  });
}
