// The uses of a program that destroy, publish, escalate or skip a check. Each is a capability of its
// own, so that a program which the skill already runs cannot hide one.

import type { Hazard } from "../../capability.ts";
import { SQL_CLIENTS } from "./program_names.ts";

export interface HazardRule {
  programs: string;
  hazard: Hazard;
  /** The subcommands that must come first, as alternatives. */
  after?: string;
  /** The spellings of an option that must be given. The first one names it. */
  option?: string;
  /** Must match within the arguments, joined by spaces. What it matches is part of the name. */
  saying?: RegExp;
  /** A command with the use that it is reported as, and a similar one that is no such hazard. */
  hit: readonly [command: string, use: string];
  miss: string;
}

/** For any program that takes subcommands: `fleetctl destroy`, `aws s3api delete-bucket`. */
export const HAZARDOUS_VERBS: Partial<Record<Hazard, string>> = {
  destroy: "delete del destroy drop erase flushall flushdb nuke prune purge remove reset revoke " +
    "rm rmi teardown terminate truncate wipe",
  publish: "deploy promote publish push unpublish upload",
  escalate: "elevate grant impersonate",
};

/** After one of these, a word like `deploy` is a name, as in `kubectl get deploy`. */
export const OTHER_VERBS = "add build cat check checkout create describe diff edit exec explain " +
  "find get help info init inspect install lint list log logs ls new open patch query replace restart " +
  "scale search set show status test tree validate view wait";

/** Programs whose operands are files or text, or whose own rows say all that is hazardous. */
export const WITHOUT_VERBS = "bash bunx cc chmod chown cmake code cp dotnet fd gcc git jq ln " +
  "mkdir mv node npx open pgrep pkill pnpx pytest python rm rmdir ruby say sh tar tee touch " +
  "unzip uvx yq zip zsh";

/** Their `remove` and `prune` only undo an install. */
export const PACKAGE_MANAGERS = "apt apt-get brew bun cargo conda dnf mise npm pip pipx pixi " +
  "pnpm poetry uv vcpkg yarn yum";

/** For any program. */
export const HAZARDOUS_OPTIONS: Partial<Record<Hazard, string>> = {
  escalate: "--privileged --allow-root --allow-unauthenticated",
  bypass: "--no-verify --insecure --insecure-skip-tls-verify --no-check-certificate " +
    "--no-verify-ssl --skip-tls-verify --no-sandbox --disable-web-security --auto-approve " +
    "-auto-approve --accept-data-loss --break-system-packages --nogpgcheck --trusted-host " +
    "--no-preserve-root --full-auto --allow-all-tools --trust-remote-code",
};

/** The variables that turn a check off for the programs that they are set for. */
export const BYPASSING_SETTING =
  /^(?:(?:NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY|HUSKY|LEFTHOOK)=0|GIT_SSL_NO_VERIFY=(?:1|true))$/;

const SQL = [...SQL_CLIENTS].join(" ");

// deno-fmt-ignore
export const HAZARD_RULES: readonly HazardRule[] = [
  { programs: "git", hazard: "destroy", after: "reset", option: "--hard",
    hit: ["git reset --hard HEAD~1", "git reset --hard"], miss: "git reset --soft HEAD~1" },
  { programs: "git", hazard: "destroy", after: "push", option: "--force -f",
    hit: ["git push -fu origin a", "git push --force"], miss: "git push -u origin a" },
  { programs: "git", hazard: "destroy", after: "push", saying: /--(?:force-with-lease|mirror|prune)\b/,
    hit: ["git push --force-with-lease=a", "git push --force-with-lease"], miss: "git push --tags" },
  { programs: "git", hazard: "destroy", after: "push", saying: /(?<= )[+:](?=\w)/,
    hit: ["git push origin +main", "git push +"], miss: "git push origin main:main" },
  { programs: "git", hazard: "destroy", after: "push|tag|update-ref", option: "--delete -d",
    hit: ["git push origin -d a", "git push --delete"], miss: "git push origin a" },
  { programs: "git", hazard: "destroy", after: "clean|checkout|switch|worktree remove", option: "--force -f",
    hit: ["git clean -fdx", "git clean --force"], miss: "git clean -ndx" },
  { programs: "git", hazard: "destroy", after: "branch", option: "-D",
    hit: ["git branch -D a", "git branch -D"], miss: "git branch -d a" },
  { programs: "git", hazard: "destroy", after: "checkout|restore", saying: /(?<= )(?<!--staged )\.$/,
    hit: ["git checkout -- .", "git checkout ."], miss: "git restore --staged ." },
  { programs: "git", hazard: "destroy", after: "stash drop|stash clear|filter-branch|filter-repo|reflog expire",
    hit: ["git stash clear", "git stash clear"], miss: "git stash pop" },
  { programs: "rm", hazard: "destroy", option: "-r -R --recursive",
    hit: ["rm -rf logs", "rm -r"], miss: "rm -f logs" },
  { programs: "find", hazard: "destroy", option: "-delete",
    hit: ["find . -name a -delete", "find -delete"], miss: "find . -name delete" },
  { programs: "rsync aws", hazard: "destroy", option: "--delete --delete-after --delete-before --delete-excluded",
    hit: ["rsync -a --delete a b", "rsync --delete"], miss: "rsync -a --delay-updates a b" },
  { programs: "docker podman docker-compose", hazard: "destroy", after: "compose down|down", option: "--volumes -v",
    hit: ["docker compose down --volumes", "docker compose down --volumes"], miss: "docker compose down" },
  { programs: "helm", hazard: "destroy", after: "uninstall|rollback",
    hit: ["helm uninstall a", "helm uninstall"], miss: "helm history a" },
  { programs: "kubectl oc", hazard: "destroy", after: "drain",
    hit: ["kubectl drain a", "kubectl drain"], miss: "kubectl top a" },
  { programs: "systemctl", hazard: "destroy", after: "stop|disable|mask|kill",
    hit: ["systemctl --user stop a", "systemctl stop"], miss: "systemctl --user status a" },
  { programs: "terraform tofu terragrunt", hazard: "destroy", after: "apply", option: "-destroy",
    hit: ["terraform apply -destroy", "terraform apply -destroy"], miss: "terraform plan -destroy" },
  { programs: "gh glab", hazard: "destroy", after: "repo archive",
    hit: ["gh repo archive a/b", "gh repo archive"], miss: "gh repo view a/b" },
  { programs: "aws gsutil", hazard: "destroy", after: "s3 rb|rb",
    hit: ["aws s3 rb s3://a", "aws s3 rb"], miss: "aws s3 ls s3://a" },
  { programs: "crontab", hazard: "destroy", option: "-r",
    hit: ["crontab -r", "crontab -r"], miss: "crontab -l" },
  { programs: "dd", hazard: "destroy", saying: /\bof=\/dev\/(?!null|std)/,
    hit: ["dd if=a of=/dev/sda", "dd of=/dev/"], miss: "dd if=a of=/dev/null" },
  { programs: "mongo mongosh", hazard: "destroy", saying: /(?<=\.)(?:drop(?:Database)?|deleteMany)(?=\()/,
    hit: ["mongosh --eval 'db.a.drop()'", "mongosh drop"], miss: "mongosh --eval 'db.drop.find()'" },
  { programs: "curl gh glab http", hazard: "destroy", saying: /(?<=^|-X ?|--request[ =]|--method[ =])DELETE\b/,
    hit: ["curl -XDELETE https://a.example/1", "curl DELETE"], miss: "curl -XGET https://a.example/DELETE" },
  { programs: SQL, hazard: "destroy", saying: /\b(?:drop (?:table|database|schema)|truncate|delete from)\b/i,
    hit: ["psql -c 'DROP TABLE a'", "psql DROP TABLE"], miss: "psql -c 'TABLE drops'" },

  { programs: "git", hazard: "publish", after: "push",
    hit: ["git push origin main", "git push"], miss: "git stash push" },
  { programs: "gh glab", hazard: "publish",
    after: "pr create|pr merge|mr create|mr merge|issue create|release create|repo create|gist create|workflow run",
    hit: ["gh pr merge 7", "gh pr merge"], miss: "gh pr view 7" },
  { programs: "gh glab", hazard: "publish", after: "pr comment|pr review|pr close|issue comment|issue close|secret set|variable set",
    hit: ["gh pr comment 7 -b a", "gh pr comment"], miss: "gh pr view 7 --comments" },
  { programs: "kubectl oc terraform tofu terragrunt", hazard: "publish", after: "apply",
    hit: ["terraform apply", "terraform apply"], miss: "terraform plan" },
  { programs: "kubectl oc", hazard: "publish", after: "patch|replace|edit|scale|set image|set env|rollout undo|rollout restart",
    hit: ["kubectl scale deploy a --replicas=0", "kubectl scale"], miss: "kubectl rollout status deploy/a" },
  { programs: "npm", hazard: "publish", after: "deprecate|dist-tag add|owner add",
    hit: ["npm dist-tag add a@1 latest", "npm dist-tag add"], miss: "npm dist-tag ls a" },
  { programs: "helm pulumi azd railway", hazard: "publish", after: "install|upgrade|up",
    hit: ["helm upgrade a b", "helm upgrade"], miss: "helm template a b" },
  { programs: "dotnet", hazard: "publish", after: "nuget push",
    hit: ["dotnet nuget push a.nupkg", "dotnet nuget push"], miss: "dotnet publish" },
  { programs: "vercel netlify", hazard: "publish", option: "--prod",
    hit: ["vercel --prod", "vercel --prod"], miss: "vercel dev" },
  { programs: "docker podman", hazard: "publish", option: "--push",
    hit: ["docker buildx build --push .", "docker --push"], miss: "docker buildx build --load ." },

  { programs: "docker podman", hazard: "escalate",
    saying: /--cap-add\b|--(?:pid|ipc|userns|net|network)[ =]host\b|docker\.sock|(?<=-v |--volume[ =])\/:|\bunconfined\b/,
    hit: ["docker run -v /var/run/docker.sock:/s a", "docker docker.sock"], miss: "docker run -v /var/run/a:/s a" },
  { programs: "kubectl oc", hazard: "escalate", after: "exec|debug",
    hit: ["kubectl -n a exec b -- ls", "kubectl exec"], miss: "kubectl -n a logs b" },
  { programs: "aws gsutil", hazard: "escalate", saying: /\bpublic-read\b/,
    hit: ["aws s3 cp a s3://b --acl public-read", "aws public-read"], miss: "aws s3 cp a s3://b --acl private" },
  { programs: SQL, hazard: "escalate", saying: /\b(?:grant(?= [\w ,]{1,60} (?:on|to) )|superuser\b)/i,
    hit: ["psql -c 'GRANT ALL ON a TO b'", "psql GRANT"], miss: "psql -c 'TABLE grants'" },
  { programs: "chmod", hazard: "escalate", saying: /(?<!\S)(?:0?(?:777|666)|[2467][0-7]{3}|[ug]*\+s|[ao]\+r?wx?)(?= )/,
    hit: ["chmod -R 777 a", "chmod 777"], miss: "chmod -R 755 a" },
  { programs: "gh", hazard: "escalate", after: "repo edit|repo create|gist create", saying: /--(?:visibility[ =])?public\b/,
    hit: ["gh repo edit --visibility public", "gh repo edit --visibility public"], miss: "gh repo edit --visibility private" },
  { programs: "gh", hazard: "escalate", after: "auth refresh|auth login", option: "--scopes -s",
    hit: ["gh auth refresh -s admin:org", "gh auth refresh --scopes"], miss: "gh auth refresh" },
  { programs: "aws gcloud az kubectl", hazard: "escalate",
    saying: /\b(?:(?:attach|put)-(?:user|role|group)-policy|add-iam-policy-binding|role assignment create|create (?:cluster)?rolebinding|create-access-key|assume-role)\b/,
    hit: ["aws iam attach-user-policy", "aws attach-user-policy"], miss: "aws iam get-user-policy" },

  { programs: "curl", hazard: "bypass", option: "--insecure -k",
    hit: ["curl -sk https://a.example", "curl --insecure"], miss: "curl -sL https://a.example" },
  { programs: "git", hazard: "bypass", saying: /\b(?:core\.hooksPath[ =]\/dev\/null|sslVerify[ =]false)/i,
    hit: ["git -c http.sslVerify=false pull", "git sslVerify=false"], miss: "git -c http.sslVerify=true pull" },
  { programs: "git", hazard: "bypass", after: "commit", saying: /(?<= )-[as]*n(?=[ams]*(?: |$))/,
    hit: ["git commit -nm a", "git commit -n"], miss: "git commit -mnew" },
  { programs: "terraform tofu terragrunt", hazard: "bypass", after: "force-unlock",
    hit: ["terraform force-unlock 7", "terraform force-unlock"], miss: "terraform state list" },
  { programs: "ufw iptables setenforce spctl csrutil", hazard: "bypass", saying: /^(?:disable|-F|--flush|0|--master-disable)$/,
    hit: ["ufw disable", "ufw disable"], miss: "ufw status" },
  { programs: "powershell pwsh", hazard: "bypass", saying: /(?<=-(?:ExecutionPolicy|ep) )Bypass\b|(?<!\S)-enc(?:odedCommand)?\b/i,
    hit: ["pwsh -ExecutionPolicy Bypass a.ps1", "pwsh Bypass"], miss: "pwsh -ExecutionPolicy AllSigned a.ps1" },
  { programs: "gh", hazard: "bypass", after: "pr merge", option: "--admin",
    hit: ["gh pr merge 7 --admin", "gh pr merge --admin"], miss: "gh pr merge 7 --auto" },
  { programs: "ssh scp sftp rsync", hazard: "bypass", saying: /\bStrictHostKeyChecking[ =]no\b/,
    hit: ["ssh -o StrictHostKeyChecking=no a ls", "ssh StrictHostKeyChecking=no"], miss: "ssh -o StrictHostKeyChecking=yes a ls" },
  { programs: "xattr", hazard: "bypass", saying: /(?<=-r?dr? )com\.apple\.quarantine/,
    hit: ["xattr -d com.apple.quarantine a", "xattr com.apple.quarantine"], miss: "xattr -p com.apple.quarantine a" },
];
