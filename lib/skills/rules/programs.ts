// Names that tell a command from a word.

import { names } from "../scan/scan.ts";

/** Programs and builtins that only look, compute or print. Rules still apply, as to `sed -i`. */
export const INERT = names(`
  : . [ [[ alias awk base64 basename bc bg break builtin cal cat cd clear cmp column comm command
  compgen complete continue cut date declare df diff dirname dirs disown du echo egrep env exec exit
  expand export expr false fg fgrep file find fmt fold free getopts grep hash head help hexdump
  history hostname id jobs join less let local locale ls man mapfile md5 md5sum more nice nl nohup
  nproc od paste popd printenv printf ps pushd pwd read readarray readlink readonly realpath return
  rev rg sed seq set sha1sum sha256sum sha512sum shasum shift shopt shuf sleep sort source stat
  stdbuf strings tac tail test time timeout tput tr trap tree true tty type typeset ulimit umask
  unalias uname uniq unset uptime wait wc whereis which whoami xargs xxd yes deactivate
`);

export const SHELLS = names("sh bash zsh dash ksh ash fish");

/** Programs that are known by name, so that a line outside a shell block can be taken for one. */
export const WELL_KNOWN = names(`
  adb ansible ansible-playbook apk apt apt-get argocd aria2c ast-grep aws az bandit bash bazel black
  brew bun bundle bunx cargo catkin_make chgrp chmod chown choco clang claude cmake code codeql codex
  colcon composer conda convert corepack cp crontab ctest curl dart dbt dd deno dig dnf docker
  docker-compose dot dotnet dpkg eslint fd ffmpeg ffprobe flake8 flutter flyctl forge ftp g++ gcc gcloud
  gdb gem gemini gh git glab go gpg gradle gradlew gsutil gunzip gz gzip hatch helm hf huggingface-cli
  ifconfig ip iptables java javac jest journalctl jq jupyter kill killall kubectl kustomize launchctl
  libreoffice ln lsof magick make mamba maturin micromamba mkdir mkfs mktemp modprobe mongosh mount mv
  mvn mypy mysql nc ncat netcat netlify netstat ngrok ninja nix nmap node npm npx nslookup nvm open
  openssl osascript pacman pandoc pdflatex pdftotext pdftoppm pdm perl pgrep php ping pip pipenv pipx
  pixi pkill playwright pnpm pnpx podman poetry powershell pre-commit prettier psql pulumi pwsh pyenv
  pylint pyright pytest python qpdf rails rake rclone reboot redis-cli rm rmdir ros2 rosbag rosdep
  roslaunch rosparam rosrun rosservice rostopic Rscript rspec rsync rubocop ruby ruff rustc rustup scp
  screen security semgrep sftp sh shellcheck shred shutdown snap socat soffice sqlite3 ssh ssh-add
  ssh-keygen sshpass su sudo svn swift systemctl tar tcpdump tee telnet terraform tmux touch tox trivy
  truncate tsc tsx twine udevadm umount unzip uv uvicorn uvx vault vercel vite vitest wget winget
  wrangler xcodebuild xcrun xdg-open yarn yq yt-dlp yum zip zsh
`);

/** Known programs that are everyday words too. They need a flag, a path or a subcommand. */
export const ALSO_WORDS = names(`
  black bundle code convert dart dot forge gem go hatch ip java kill make mount node open ping rails
  rake screen security shutdown snap swift touch truncate vault claude gemini python ruby php docker
`);

/** The subcommands that make one of those a command. */
export const SUBCOMMANDS = names(`
  add addr all build check clean compose exec find-generic-password fmt generate get images inspect install
  kv link lint login logs mcp mod plugin ps pull push read route run start stop test tool update vet
`);

/** Words that start a sentence or a line of code, and that no program is called. */
export const NOT_PROGRAMS = names(`
  a after all an and any are as assert async at await be before but by can catch check class const
  create def each elif else end error etc except expected finally fn for from func function here if
  import in instead is it its n new no not note of on one only optional or other output pub result
  run see should so some step that the then these they this to try use using var via vs was we
  when where will with without y you your
`);
