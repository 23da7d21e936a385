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
  actionlint adb add-apt-repository alembic ansible ansible-playbook apk apt apt-cache apt-get
  apt-key argocd aria2c ast-grep aws az bandit bash bazel bibtex biome black bq brew bun bundle bunx
  candump cansend cargo catkin catkin_make cdk check_urdf chgrp chmod choco chown chronyc clang
  clang++ clang-format clang-tidy claude cmake code codeql codesign codex colcon composer conda
  convert corepack cosign cp cppcheck crontab ctest curl cypress dart dbt dd deno dig diskutil
  django-admin dmesg dnf docker docker-compose doctl dot dotnet dpkg dpkg-query dvc eksctl esbuild
  eslint ethtool exiftool fd ffmpeg ffprobe firebase flake8 flatpak flutter flyctl forge ftp fuser
  g++ gazebo gcc gcloud gdb gem gemini gh git gitleaks glab go gofmt golangci-lint goreleaser gpg
  gradle gradlew groupadd gst-launch-1.0 gsutil gunicorn gunzip gz gzip hadolint hatch helm heroku
  hf hg huggingface-cli hugo ifconfig inkscape insmod ip iptables isort Invoke-RestMethod
  Invoke-WebRequest irm istioctl iwr java javac jest jj journalctl jq jupyter kaggle kill killall
  kubectl kustomize launchctl lcov ldconfig ldd libreoffice lldb ln lsblk lscpu lsof lspci lsusb
  magick make mamba markdownlint maturin meson micromamba minikube mise mkcert mkdir mkdocs mkfs
  mktemp mmdc mocha modprobe mongosh mosquitto_pub mosquitto_sub mount mpirun mv mvn mypy mysql
  mysqldump nc ncat netcat netlify netstat ngrok ninja nix nmap nmcli node nodemon nox npm npx
  nslookup nvcc nvidia-smi nvm nx objdump oc ollama open openssl osascript packer pacman pandoc
  pbcopy pbpaste pdfimages pdfinfo pdflatex pdftk pdftoppm pdftotext pdm perl pg_dump pg_restore
  pgrep php ping pip pip-audit pip-compile pipenv pipx pixi pkg-config pkill playwright pm2 pnpm
  pnpx podman poetry powershell pre-commit prettier prisma protoc psql pulumi pwsh pyenv pylint
  pyright pytest python qpdf rails rake rclone readelf reboot redis-cli rm rmdir ros2 rosbag roscore
  rosdep roslaunch rosnode rosparam rosrun rosservice rostopic rpm rqt rqt_graph Rscript rspec rsync
  rubocop ruby ruff rustc rustfmt rustup rviz rviz2 sbatch scoop scp screen security semgrep setcap
  sftp sh shellcheck shfmt shred shutdown snap snyk socat soffice sops sox sphinx-build sqlite3 srun
  ssh ssh-add ssh-copy-id ssh-keygen ssh-keyscan sshpass strace streamlit su sudo supabase svn swift
  swiftlint sysctl systemctl tailscale tar tcpdump tee telnet terraform tesseract tlmgr tmux
  torchrun touch tox traceroute trivy truncate tsc tshark tsx twine udevadm ufw umount unzip useradd
  usermod uv uvicorn uvx vagrant valgrind vault vcs vercel virtualenv vite vitest wandb webpack wget
  winget wrangler xacro xattr xclip xcodebuild xcrun xdg-open xelatex xhost xmllint yamllint yarn yq
  yt-dlp yum zip zsh zypper
`);

/** Known programs that are everyday words too. They need a flag, a path or a subcommand. */
export const ALSO_WORDS = names(`
  black bundle code convert dart dot forge gem go hatch ip java kill make mount node open ping rails
  rake screen security shutdown snap swift touch truncate vault claude gemini python ruby php docker
  firebase gazebo mocha prisma
`);

/** Subcommands, which make the word before them a program. */
export const SUBCOMMANDS = names(`
  add addr all apply auth build check clean compose deploy exec find-generic-password fmt generate
  get images init inspect install kv link lint login logs mcp mod plugin ps publish pull push read
  route run serve start stop sync test tool uninstall update upgrade vet
`);

/** Words that, outside a shell block, are some program's subcommand or a label, not a program. */
export const COMMON_WORDS = names(`
  action actions analyze annotations apply audit blame branch call cancel checkout chore clone
  commit component config configure context control daemon debug default delete describe detail
  details detect diff discover docs doctor down download dry-run edit error eval export extract
  false feat fetch file files filter fix format gateway info input interface launch lifecycle list
  load log merge merge-base mode model name nodes none out-of-scope package param params perf plan
  prefix process profile query rebase refactor refresh remove render report reset restore resume
  rev-parse review scan search send service services setup show skip stash status style submit
  switch task topic topics train true unknown up upload validate verify version view workspace
  worktree
`);

/** What `python -m` runs that is no further program: Python's own tools, and a project's folders. */
export const INERT_MODULES = names(`
  compileall cProfile dis doctest json pdb platform py_compile pydoc scripts site src sysconfig timeit
  unittest venv
`);

/** Words that start a sentence or a line of code, and that no program is called. */
export const NOT_PROGRAMS = names(`
  a after all an and any are as assert async at await be before but by can catch check class const
  create def each elif else end error etc except expected finally fn for from func function here if
  import in instead is it its n new no not note of on one only optional or other output pub result
  run see should so some step that the then these they this to try use using var via vs was we
  when where will with without y you your
`);

/** Words that make a line a sentence. */
export const SENTENCE_WORDS = names(
  "a an and are for has in is not of or that the to was will with",
);
