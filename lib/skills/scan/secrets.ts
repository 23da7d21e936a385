// Which variables and files hold credentials.

import type { RulesVersion } from "../capability.ts";

interface SecretRule {
  pattern: RegExp;
  since?: RulesVersion;
  hit: string;
  miss: string;
}

/** Matched against a name in upper case. */
export const SECRET_NAMES: readonly SecretRule[] = [
  {
    pattern:
      /(?<!(?:NEXT|PAGE|CONTINUATION|EOS|BOS|PAD|UNK|MASK|PER)_)TOKEN(?:$|_(?:FILE|PATH|SECRET|VALUE|\d+)$)/,
    hit: "GITHUB_TOKEN",
    miss: "MAX_TOKENS",
  },
  {
    pattern: /(?:^|_)SECRETS?(?:$|_(?!NAME|DIR|ID|ARN|COUNT|PATTERN))/,
    hit: "JWT_SECRET",
    miss: "SECRET_NAME",
  },
  {
    pattern:
      /(?:PASSWORD|(?<!NO)PASSWD|PASSPHRASE|.(?<!NO|FIRST|SECOND|ALL)_PASS|._PWD|SSHPASS)(?:_FILE)?$/,
    hit: "PGPASSWORD",
    miss: "PASS_COUNT",
  },
  {
    pattern: /(?:API|ACCESS|PRIVATE|AUTH)_?KEYS?(?:$|_)/,
    hit: "AWS_ACCESS_KEY_ID",
    miss: "API_URL",
  },
  {
    pattern:
      /(?<!PUBLIC|PUBLISHABLE|PUB|CACHE|SORT|PRIMARY|FOREIGN|PARTITION|PROJECT|ISSUE|CONFIG|OBJECT|S3|HOT|STORAGE|HOST|FEATURE|STATE|IDEMPOTENCY)_KEY$/,
    hit: "STRIPE_KEY",
    miss: "CACHE_KEY",
  },
  {
    pattern: /(?:^|_)(?:CREDENTIALS?|CREDS)(?:$|_)/,
    hit: "GOOGLE_APPLICATION_CREDENTIALS",
    miss: "CREDITS",
  },
  {
    pattern: /.(?<!REQUIRE|ENABLE|DISABLE|USE|SKIP|NO)_(?:PAT|AUTH|JWT|BEARER|COOKIE|DSN)$/,
    hit: "GITHUB_PAT",
    miss: "GITHUB_PATH",
  },
  {
    pattern:
      /(?:DATABASE|POSTGRES|MONGO(?:DB)?|WEBHOOK)_UR[LI]$|_WEBHOOK$|CONNECTION_STRING$|^SSH_AUTH_SOCK$/,
    hit: "DATABASE_URL",
    miss: "DATABASE_NAME",
  },
];

export const SECRET_FILES: readonly SecretRule[] = [
  {
    pattern:
      /(?:^|\/)(?:\.ssh(?:\/(?!known_hosts|config$)[^/]*)?|id_(?:rsa|dsa|ecdsa|ed25519))(?<!\.pub)$/,
    hit: "~/.ssh/id_rsa",
    miss: "~/.ssh/id_rsa.pub",
  },
  {
    pattern:
      /(?:^|\/)\.(?:aws(?:\/credentials|\/?$)|gnupg|kube\/config|docker\/config\.json|config\/(?:gcloud|gh\/hosts)|azure\/|codex\/auth)/,
    hit: "~/.aws/credentials",
    miss: "docs/aws/setup.md",
  },
  {
    pattern: /(?:^|\/)\.(?:netrc|npmrc|pypirc|pgpass|git-credentials|vault-token|my\.cnf)$/,
    hit: "~/.netrc",
    miss: "~/.bashrc",
  },
  {
    pattern: /(?:^|\/)\.env(?:\.(?!example|sample|template|dist)\w+)?$|\/[\w-]+\.env$/,
    hit: ".env.local",
    miss: ".env.example",
  },
  {
    pattern:
      /(?:^|[/._-])(?:credentials?|secrets?|service[-_]account|token)\.(?:json|ya?ml|toml|txt|env)$/,
    hit: "~/.claude/.credentials.json",
    miss: "docs/credentials.md",
  },
  {
    pattern: /(?:key|private)[\w-]{0,30}\.pem$|\/[\w-]+\.key$|\.(?:p12|pfx|keytab)$/,
    hit: "certs/private.pem",
    miss: "certs/ca.pem",
  },
  {
    pattern:
      /(?:^|\/)\.(?:secrets|credentials)(?:\/|$)|^[~./\ue000].*\/[\w.-]{0,60}(?:token|api[-_]?key|password)$|\.cred$/,
    hit: "~/.config/fleet/api_token",
    miss: "src/tokens",
  },
  {
    pattern: /^\/(?:etc\/shadow$|(?:var\/)?run\/secrets\/)/,
    hit: "/etc/shadow",
    miss: "/etc/hosts",
  },
  {
    pattern:
      /(?:^|\/)\.(?:databrickscfg|boto|s3cfg|password-store\b.*)$|^\/proc\/[^/]+\/environ$|\.keychain(?:-db)?$/,
    since: 2,
    hit: "/proc/self/environ",
    miss: "/proc/self/status",
  },
  {
    pattern:
      /(?:^|\/)\.[\w-]{1,60}[-_](?:credentials|creds|secrets?)$|^~\/\.[\w./-]{1,100}\/(?:credentials|auth\.json)$/,
    since: 2,
    hit: "/opt/fleet/.admin-credentials",
    miss: "docs/admin-credentials",
  },
];

export function isSecretName(name: string): boolean {
  const upper = name.toUpperCase();
  return /^[A-Z_]\w{0,99}$/.test(upper) && SECRET_NAMES.some(({ pattern }) => pattern.test(upper));
}

/** A placeholder, an error's code or a setting, in spite of how it ends. */
const NO_VARIABLE =
  /^(?:YOUR|MY|SOME|EXAMPLE|FAKE|DUMMY|TEST|INSERT|REPLACE|INVALID|MISSING|EXPIRED|BAD|NO|HAS|IS|ERR|ERROR|HARDCODED)_/;
const PLAIN_ENDING =
  /_(?:(?:API|ACCESS|PRIVATE|SECRET|AUTH|LICENSE|DOMAIN|ROLE|ADMIN|APP|SIGNING|MASTER)_?KEY|TOKEN|SECRET|PASSWORD|PAT|CREDENTIALS)$|^API_KEY$/;

/** Whether a word by itself, with no sign of how it is used, is a credential's variable. */
export function isPlainlySecret(word: string): boolean {
  return /^[A-Z][A-Z\d_]{1,99}$/.test(word) && PLAIN_ENDING.test(word) &&
    !NO_VARIABLE.test(word) && isSecretName(word);
}

/** The rule by which a file holds credentials, if it does. */
export function secretFileRule(path: string): SecretRule | undefined {
  return /[./_]/.test(path) ? SECRET_FILES.find(({ pattern }) => pattern.test(path)) : undefined;
}

export function isSecretFile(path: string): boolean {
  return secretFileRule(path) !== undefined;
}
