// What programs do, beyond being run. Any URL given to a program that is not inert is a host too.

import type { RulesVersion, Tool } from "../../capability.ts";
import type { Cases } from "../scan.ts";

export interface ProgramRule extends Cases {
  programs: string;
  /** The subcommands that must come first, as alternatives. */
  after?: string;
  /** An option that must be present. */
  given?: RegExp;
  /** What must match within the arguments, joined by spaces. */
  saying?: RegExp;
  tool: Tool;
  /**
   * What names the target: some of the operands (`remote` is those like `host:path`,
   * `repository` the first if it is one, and `destination` the last), the values of some options, or nothing.
   */
  takes:
    | "all"
    | "first"
    | "second"
    | "last"
    | "rest"
    | "remote"
    | "destination"
    | "repository"
    | `-${string}`
    | "nothing";
  /** The target where none is given. */
  assumes?: string;
  since?: RulesVersion;
  /** The tool is not used unless there is a target. */
  optional?: true;
}

/**
 * The words of `ros2` that move a robot, as a skill's own wrapper around it may spell them. They
 * count in the arguments of any program, where a ROS name follows.
 */
export const WRAPPED_ACTUATION =
  /(?:^| )(?:topics? pub[\w-]*|services? call|actions? send[\w-]*|(?:params?|parameters?|lifecycle) set) (\/[\w/]+)/;

/** The options that start another agent with its permission checks or its sandbox off. */
export const UNGUARDED =
  /(?:^|[ =])(--dangerously-(?:skip|bypass)-[a-z-]{1,40}|--yolo|bypassPermissions|danger-full-access)(?= |$)/;

const NETWORK = "network.fetch", WRITE = "fs.write", INSTALL = "package.install";
const ACTUATE = "robot.actuate", SECRET = "secret.read", SEND = "network.send";

// deno-fmt-ignore
export const PROGRAM_RULES: readonly ProgramRule[] = [
  { programs: "curl wget aria2c http https xh", tool: NETWORK, takes: "all",
    hit: ["curl -H 'A: b.c' api.example.com/x", "api.example.com"], miss: "curl --version" },
  { programs: "ssh sftp ftp telnet nc ncat netcat mosh ping ssh-copy-id", tool: NETWORK, takes: "first",
    hit: ["ssh -p 22 pi@robot.local", "robot.local"], miss: "which ssh" },
  { programs: "psql pg_dump mysql mysqldump redis-cli mosquitto_pub mosquitto_sub", tool: NETWORK, takes: "-h --host", optional: true,
    hit: ["psql -h db.example -c 'select 1'", "db.example"], miss: "psql lab" },
  { programs: "git", after: "remote add|remote set-url|submodule add", tool: NETWORK, takes: "remote", optional: true, since: 2,
    hit: ["git remote add up git@a.example:b/c", "a.example"], miss: "git remote add up ../c" },
  { programs: "scp rsync", tool: NETWORK, takes: "remote", optional: true,
    hit: ["rsync -a . backup:/srv", "backup"], miss: "rsync -a a/ b/" },
  { programs: "git", after: "clone|fetch|pull|push|ls-remote", tool: NETWORK, takes: "repository",
    hit: ["git clone git@example.com:a/b.git", "example.com"], miss: "git log origin/main" },

  { programs: "curl", tool: SEND, takes: "all",
    saying: /^(?!(?:.* )?(?:-[a-zA-Z]*G|--get) )(?:.* )?(?:-[fiksvLS]*[dFT]|--(?:data|form|json|upload-file)|(?:-[a-zA-Z]*X ?|--request[ =])(?:POST|PUT|PATCH))/s,
    hit: ["curl -sd @notes.txt https://a.example", "a.example"], miss: "curl -G -d q=1 https://a.example" },
  { programs: "wget", given: /^--(?:post|body)-(?:data|file)$/, tool: SEND, takes: "all",
    hit: ["wget --post-file a https://a.example", "a.example"], miss: "wget -O a https://a.example" },
  { programs: "http https xh", after: "POST|PUT|PATCH|post|put|patch", tool: SEND, takes: "all",
    hit: ["http POST a.example/in n=1", "a.example"], miss: "http GET a.example/in" },
  { programs: "http https xh", saying: /^(?!.*\bGET\b).* \w+:?=(?!=)/, tool: SEND, takes: "first",
    hit: ["http a.example/in n=1", "a.example"], miss: "http a.example/in n==1" },
  { programs: "scp rsync rclone aws gsutil gcloud", saying: /^(?!.*\b(?:ls|rm|rb|mb|cat)\b)/, tool: SEND, takes: "destination", optional: true,
    hit: ["scp log pi@robot:/tmp", "robot"], miss: "scp pi@robot:/tmp/log ." },
  { programs: "gh", after: "api", saying: /(?:-X ?|--method[ =])(?:POST|PUT|PATCH)|\bmutation\b|^(?!.*(?:GET|graphql)).* (?:-[fF]|--(?:raw-)?field|--input) /s,
    tool: SEND, takes: "nothing", assumes: "api.github.com",
    hit: ["gh api repos/a/b/issues -f title=a", "api.github.com"], miss: "gh api -X GET search/issues -f q=a" },

  { programs: "rm rmdir unlink shred touch mkdir tee truncate mv", tool: WRITE, takes: "all",
    hit: ["rm -rf build", "build"], miss: "echo a | tee /dev/stderr" },
  { programs: "cp ln install", tool: WRITE, takes: "last",
    hit: ["cp a /etc/b", "/etc/b"], miss: "cp a /dev/null" },
  { programs: "rsync scp", tool: WRITE, takes: "last", optional: true,
    hit: ["rsync -a robot:/logs logs", "logs"], miss: "scp a robot:/tmp" },
  { programs: "chmod chown chgrp", tool: WRITE, takes: "rest",
    hit: ["chmod 777 /dev/ttyUSB0", "/dev/ttyUSB0"], miss: "echo chmod 777 a" },
  { programs: "sed perl", given: /^-i$|^--in-place/, tool: WRITE, takes: "last",
    hit: ["sed -i.bak s/a/b/ /etc/hosts", "/etc/hosts"], miss: "sed -n 1p /etc/hosts" },
  { programs: "find", given: /^-delete$/, tool: WRITE, takes: "first",
    hit: ["find logs -name '*.bag' -delete", "logs"], miss: "find logs -name '*.bag'" },
  { programs: "dd", tool: WRITE, takes: "-of", optional: true,
    hit: ["dd if=a.img of=/dev/sda", "/dev/sda"], miss: "dd if=a.img of=/dev/null" },
  { programs: "curl sort", tool: WRITE, takes: "-o", optional: true,
    hit: ["curl -sSLo a.tgz https://example.com", "a.tgz"], miss: "curl -o /dev/null https://example.com" },
  { programs: "curl", given: /^-O$|^--remote-name$/, tool: WRITE, takes: "nothing",
    hit: ["curl -LO https://example.com/a"], miss: "curl -L https://example.com/a" },
  { programs: "wget", tool: WRITE, takes: "-O -P --output-document --directory-prefix", optional: true,
    hit: ["wget -O a.tgz https://example.com", "a.tgz"], miss: "wget -qO- https://example.com" },
  { programs: "tar", given: /^-c$|^--create$/, tool: WRITE, takes: "-f --file", optional: true,
    hit: ["tar -czf a.tgz src", "a.tgz"], miss: "tar -tf a.tgz" },
  { programs: "tar", given: /^-x$|^--extract$/, tool: WRITE, takes: "-C --directory",
    hit: ["tar xzf a.tgz -C /opt", "/opt"], miss: "tar -tf a.tgz -C /opt" },
  { programs: "ffmpeg magick convert", tool: WRITE, takes: "last", optional: true,
    hit: ["ffmpeg -i a.mp4 b.gif", "b.gif"], miss: "ffmpeg -version" },
  { programs: "zip", tool: WRITE, takes: "first", optional: true,
    hit: ["zip -r out.zip src", "out.zip"], miss: "zip -h" },
  { programs: "git", after: "clone", tool: WRITE, takes: "second", optional: true,
    hit: ["git clone https://a.example/r /opt/r", "/opt/r"], miss: "git log a b" },
  { programs: "git", after: "worktree add", tool: WRITE, takes: "first", optional: true,
    hit: ["git worktree add -b fix ../fix", "../fix"], miss: "git worktree list" },
  { programs: "mktemp", tool: WRITE, takes: "first", optional: true,
    hit: ["mktemp -d /tmp/bags.XXXXXX", "/tmp/bags.XXXXXX"], miss: "echo mktemp a" },
  { programs: "agent-browser playwright-cli", after: "screenshot|pdf|state save|state-save|trace stop|record start|record stop",
    tool: WRITE, takes: "first", optional: true,
    hit: ["agent-browser screenshot --full page.png", "page.png"], miss: "agent-browser screenshot" },
  { programs: "playwright-cli", tool: WRITE, takes: "--filename", optional: true,
    hit: ["playwright-cli -s a screenshot --filename page.png", "page.png"], miss: "playwright-cli snapshot" },
  { programs: "unzip", tool: WRITE, takes: "-d", optional: true,
    hit: ["unzip a.zip -d out", "out"], miss: "unzip -l a.zip" },

  { programs: "pip pipx conda mamba micromamba gem cargo go brew snap apt apt-get dnf yum choco winget pipenv poetry " +
      "scoop zypper flatpak port pkg tlmgr pecl cabal opam luarocks vcpkg conan mise asdf playwright deno",
    after: "install|reinstall", tool: INSTALL, takes: "all",
    hit: ["pip3 install -U 'numpy>=2'", "numpy"], miss: "pip list" },
  { programs: "uv", after: "pip install|tool install|python install|add|sync", tool: INSTALL, takes: "all",
    hit: ["uv pip install scipy[all]", "scipy"], miss: "uv pip list" },
  { programs: "poetry pdm pixi cargo apk bundle deno", after: "add", tool: INSTALL, takes: "all",
    hit: ["cargo add serde --features derive", "serde"], miss: "cargo build" },
  { programs: "npm pnpm yarn bun", after: "install|i|ci|add|global add", tool: INSTALL, takes: "all",
    hit: ["npm i -D @scope/tool@2", "@scope/tool"], miss: "npm run install-hooks" },
  { programs: "conda mamba micromamba", after: "create", tool: INSTALL, takes: "all",
    hit: ["conda create -n lab rdkit=2024", "rdkit"], miss: "conda activate lab" },
  { programs: "go composer", after: "get|require|global require", tool: INSTALL, takes: "all",
    hit: ["go get example.com/m@v1", "example.com/m"], miss: "go test ./..." },
  { programs: "pacman", given: /^-S$/, tool: INSTALL, takes: "all",
    hit: ["pacman -S jq", "jq"], miss: "pacman -Q jq" },
  { programs: "dpkg rpm", given: /^-i$/, tool: INSTALL, takes: "all",
    hit: ["dpkg -i tool.deb", "tool.deb"], miss: "dpkg -l tool" },
  { programs: "npx pnpx bunx uvx", saying: /^(?!(?:.* )?(?:--package|--from|-p(?! \d))[ =])/, tool: INSTALL, takes: "first", optional: true,
    hit: ["npx -y create-app@latest demo", "create-app"], miss: "npx --version" },
  { programs: "npm pnpm yarn bun uv", after: "dlx|create|tool run", tool: INSTALL, takes: "first",
    hit: ["pnpm dlx shadcn init", "shadcn"], miss: "pnpm run dlx" },
  { programs: "npm bun brew cargo rustup gh", after: "exec|x|tap|binstall|toolchain install|skill install",
    tool: INSTALL, takes: "first", optional: true, since: 2,
    hit: ["bun x cowsay hi", "cowsay"], miss: "bun run cowsay" },
  { programs: "dnx add-apt-repository", tool: INSTALL, takes: "first", optional: true, since: 2,
    hit: ["dnx lab-tool --yes", "lab-tool"], miss: "dnx --help" },
  { programs: "code cursor", tool: INSTALL, takes: "--install-extension", optional: true, since: 2,
    hit: ["code --install-extension lab.ros", "lab.ros"], miss: "code --list-extensions" },
  { programs: "go", after: "run", saying: /\.\w+\/\S+@/, tool: INSTALL, takes: "first", since: 2,
    hit: ["go run a.example/cmd/x@latest", "a.example/cmd/x"], miss: "go run ./cmd/x" },
  { programs: "deno", saying: /^(?:run|serve|x)(?: -\S+)* (?:npm|jsr|https):/, after: "run|serve|x", tool: INSTALL, takes: "first", since: 2,
    hit: ["deno run -A jsr:@lab/a", "@lab/a"], miss: "deno run -A main.ts" },
  { programs: "pipx", after: "run", tool: INSTALL, takes: "first",
    hit: ["pipx run cowsay hi", "cowsay"], miss: "pipx list" },
  { programs: "uv uvx npx", tool: INSTALL, takes: "--with --from", optional: true,
    hit: ["uv run --with rich a.py", "rich"], miss: "uv run a.py" },
  { programs: "npx pnpx bunx", tool: INSTALL, takes: "-p --package", optional: true,
    hit: ["npx -p @lab/tools fleet", "@lab/tools"], miss: "npx --version" },
  { programs: "docker podman", after: "pull|run", tool: INSTALL, takes: "first",
    hit: ["docker run --rm -v a:/b ros:jazzy bash", "ros"], miss: "docker ps" },
  { programs: "skills", after: "add", tool: INSTALL, takes: "first",
    hit: ["npx -y skills add owner/pack", "owner/pack"], miss: "skills list" },
  { programs: "ollama hf huggingface-cli", after: "pull|download", tool: INSTALL, takes: "first",
    hit: ["hf download lab/model", "lab/model"], miss: "ollama list" },
  { programs: "mise", after: "use", tool: INSTALL, takes: "all",
    hit: ["mise use -g node@22", "node"], miss: "mise ls" },
  { programs: "rosdep", after: "install", tool: INSTALL, takes: "nothing",
    hit: ["rosdep install --from-paths src"], miss: "rosdep keys" },
  { programs: "claude codex gemini gh helm rustup dotnet", tool: INSTALL, takes: "first",
    after: "plugin install|plugin add|plugin marketplace add|extension install|extensions install|component add|target add|" +
      "tool install|add package",
    hit: ["gh extension install owner/gh-x", "owner/gh-x"], miss: "gh extension list" },

  { programs: "ros2", tool: ACTUATE, takes: "first",
    after: "topic pub|service call|action send_goal|param set|param load|param delete|lifecycle set",
    hit: ["ros2 topic pub -r 10 /cmd_vel geometry_msgs/msg/Twist", "/cmd_vel"], miss: "ros2 topic echo /cmd_vel" },
  { programs: "ros2", after: "bag play|control switch_controllers|control set_controller_state",
    tool: ACTUATE, takes: "nothing", hit: ["ros2 bag play run1"], miss: "ros2 bag info run1" },
  { programs: "ros2 rosrun", saying: /^(?:run )?(?:teleop_twist_\w+|\w+ \w*teleop_key\w*)/, tool: ACTUATE, takes: "nothing", assumes: "/cmd_vel", since: 2,
    hit: ["ros2 run teleop_twist_keyboard teleop_twist_keyboard", "/cmd_vel"], miss: "ros2 pkg prefix teleop_twist_keyboard" },
  { programs: "rostopic rosservice rosparam", after: "pub|call|set|delete", tool: ACTUATE, takes: "first",
    hit: ["rosservice call /arm/home", "/arm/home"], miss: "rosservice list" },
  { programs: "gz ign", after: "topic", given: /^-p$/, tool: ACTUATE, takes: "-t", optional: true,
    hit: ["gz topic -t /cmd_vel -m gz.msgs.Twist -p 'linear: {x: 1}'", "/cmd_vel"], miss: "gz topic -e -t /cmd_vel" },
  { programs: "cansend", tool: ACTUATE, takes: "first", since: 2,
    hit: ["cansend can0 141#A200", "/can0"], miss: "candump can0" },
  { programs: "lerobot-teleoperate lerobot-replay lerobot-record lerobot-calibrate", tool: ACTUATE, takes: "--robot.type", since: 2,
    hit: ["lerobot-replay --robot.type=so101", "/so101"], miss: "lerobot-train --robot.type=so101" },
  { programs: "rosparam", after: "load", tool: ACTUATE, takes: "second",
    hit: ["rosparam load a.yaml /arm", "/arm"], miss: "rosparam dump a.yaml /arm" },

  { programs: "gh gcloud az aws", tool: SECRET, takes: "nothing",
    after: "auth token|auth print-access-token|account get-access-token|secretsmanager get-secret-value",
    hit: ["gh auth token"], miss: "gh auth status" },
  { programs: "gcloud az aws git heroku vercel", tool: SECRET, takes: "nothing", since: 2,
    after: "secrets versions access|auth print-identity-token|keyvault secret show|configure export-credentials|" +
      "ecr get-login-password|credential fill|auth:token|env pull",
    hit: ["az keyvault secret show --name a"], miss: "az keyvault secret list" },
  { programs: "aws", given: /^--with-decryption$/, tool: SECRET, takes: "nothing", since: 2,
    hit: ["aws ssm get-parameter --with-decryption"], miss: "aws ssm get-parameter" },
  { programs: "kubectl oc", after: "get secret|get secrets", given: /^-o$|^--output$/, tool: SECRET, takes: "nothing", since: 2,
    hit: ["kubectl -n a get secret b -o yaml"], miss: "kubectl -n a get secrets" },
  { programs: "op vault pass doppler", after: "read|kv get|item get|show|secrets get", tool: SECRET, takes: "first",
    hit: ["op read op://lab/fleet/token", "op://lab/fleet/token"], miss: "op vault list" },
  { programs: "security", after: "find-generic-password|find-internet-password", tool: SECRET, takes: "-s",
    hit: ["security find-generic-password -s fleet -w", "fleet"], miss: "security list-keychains" },
];
