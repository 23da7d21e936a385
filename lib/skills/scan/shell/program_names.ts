// Names that tell a command from a word.

import { names } from "../../../core/names.ts";

/** Programs and builtins that only look, compute or print. Rules still apply, as to `sed -i`. */
export const INERT = names(`
  : . [ [[ alias awk base64 basename bc bg break builtin cal cat cd clear cmp column comm command
  compgen complete continue cut date declare df diff dirname dirs disown du echo egrep env exec exit
  expand export expr false fg fgrep file find fmt fold free getopts grep hash head help hexdump
  history hostname id jobs join less let local locale ls man mapfile md5 md5sum more nice nl nohup
  nproc od paste popd printenv printf ps pushd pwd read readarray readlink readonly realpath return
  rev rg sed seq set sha1sum sha256sum sha512sum shasum shift shopt shuf sleep sort source stat
  stdbuf strings tac tail test time timeout tput tr trap tree true tty type typeset ulimit umask
  unalias uname uniq unset uptime wait wc whereis which whoami xargs xxd yes deactivate setopt numfmt where
`);

export const SHELLS = names("sh bash zsh dash ksh ash fish");

export const SQL_CLIENTS = names("psql mysql mariadb sqlite3 duckdb clickhouse-client bq sqlcmd");

/** Programs that are known by name, so that a line outside a shell block can be taken for one. */
export const WELL_KNOWN = names(`
  accelerate actionlint adb add-apt-repository adduser afplay agent-browser airflow alembic ansible
  ansible-playbook apk apktool apt apt-cache apt-get apt-key argocd aria2c ast-grep aws az bandit
  bash bazel bd bibtex binwalk biome black bq brew brotli bun bundle bunx caddy candump cansend cargo
  cast catkin catkin_make cdk certbot check_urdf checkov chezmoi chgrp chmod choco chown chronyc
  clang clang++ clang-format clang-tidy claude cmake code codeql codesign codex colcon colima
  composer conan conda convert corepack cosign coverage cp cppcheck crontab ctest curl cwebp cypress
  dart dbt dd defaults deno dig direnv diskutil django-admin dmesg dnf docker docker-compose doctl doppler
  dot dotnet dpkg dpkg-query drizzle-kit duckdb dvc eas eksctl esbuild eslint espeak ethtool
  exiftool expo fastlane fd ffmpeg ffprobe firebase flake8 flatpak flutter fly flyctl forge ftp
  fuser fzf g++ gazebo gcc gcloud gdalinfo gdb gem gemini gh gifsicle git gitleaks glab go gofmt
  golangci-lint goreleaser gosec govulncheck gpg gradle gradlew groupadd grpcurl grype
  gst-launch-1.0 gsutil gunicorn gunzip gz gzip hadolint hatch helm heroku hf hg huggingface-cli
  hugo hyperfine ifconfig inkscape insmod Invoke-RestMethod Invoke-WebRequest ip iptables irm isort
  istioctl iwr java javac jekyll jest jj journalctl jq jupyter just k6 kaggle keytool kill killall
  kind knip kubectl kustomize latexmk launchctl lcov ldconfig ldd lefthook libreoffice lighthouse
  lldb ln lsblk lscpu lsof lspci lsusb lualatex magick make mamba markdownlint markdownlint-cli2
  markitdown maturin meson micromamba minikube mise mkcert mkdir mkdocs mkfs mktemp mlflow mmdc
  mocha modal modprobe mogrify mongosh mosquitto_pub mosquitto_sub mount mpirun mutmut mv mvn mvnw
  mypy mysql mysqldump nc ncat netcat netlify netstat nginx ngrok ninja nix nmap nmcli node nodemon
  notify-send nox npm npx nslookup nuclei nvcc nvidia-smi nvim nvm nx objdump oc ogr2ogr ollama op
  open opencode openssl osascript osv-scanner oxlint packer pacman pandoc pbcopy pbpaste pdffonts
  pdfimages pdfinfo pdflatex pdftk pdftoppm pdftotext pdm perl pg_dump pg_restore pgrep php ping pip
  pip-audit pip-compile pipenv pipx pixi pkg-config pkill playwright playwright-cli plutil pm2 pnpm
  pnpx pod podman poetry powershell pre-commit prek prettier prisma promtool protoc psql pulumi pwsh
  py-spy pyenv pylint pyright pytest python qpdf quarto rails railway rake rclone readelf reboot
  redis-cli rm rmdir ros2 rosbag roscore rosdep roslaunch rosnode rosparam rosrun rosservice
  rostopic rpm rqt rqt_graph Rscript rspec rsvg-convert rsync rubocop ruby ruff rustc rustfmt rustup
  rviz rviz2 samtools sbatch sbt scoop scp screen screencapture security semantic-release semgrep
  sentry-cli setcap sftp sh shellcheck shfmt shred shutdown sips slither snap snyk socat soffice
  sops sox sphinx-build sqlfluff sqlite3 srun ss ssh ssh-add ssh-copy-id ssh-keygen ssh-keyscan
  sshpass staticcheck strace streamlit stripe stylelint su sudo supabase svn swift swiftc swiftlint
  syft sysctl systemctl systemd-run tailscale tar tcpdump tectonic tee telnet tensorboard terraform
  terragrunt tesseract tflint tfsec tlmgr tmux tofu torchrun touch tox traceroute trivy trufflehog
  truncate ts-node tsc tshark tsx turbo twine typst udevadm ufw umount unzip useradd usermod uuidgen
  uv uvicorn uvx vagrant vale valgrind vault vcs vercel vim virtualenv vite vitest vllm vulture
  wandb wasm-pack weasyprint webpack websocat wget whisper winget wkhtmltopdf wl-copy wrangler wsl
  xacro xattr xclip xcode-select xcodebuild xcrun xdg-open xdotool xelatex xhost xmllint xsel
  yamllint yarn yq yt-dlp yum zig zip zsh zstd zypper
`);

/** The cmdlets that are known by name outside PowerShell code. */
export const CMDLETS = names(
  "Install-Module Install-Package Remove-Item New-Item Set-Content Add-Content Out-File Start-Process " +
    "Invoke-RestMethod Invoke-WebRequest irm iwr",
);

/** What prints a download, which a pipe may hand to an interpreter. */
export const DOWNLOADERS = names(
  "curl wget aria2c http xh Invoke-RestMethod Invoke-WebRequest irm iwr",
);

/** Known programs that are everyday words too. They need a flag, a path or a subcommand. */
export const ALSO_WORDS = names(`
  accelerate black bundle cast claude code convert coverage dart defaults docker dot expo firebase fly forge
  gazebo gem gemini go hatch ip java just kill kind lighthouse make mocha modal mount nginx node op
  open php ping pod prisma python rails railway rake ruby screen security shutdown snap stripe swift
  touch truncate turbo vale vault whisper zig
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
  ast compileall cProfile dis doctest json pdb platform py_compile pydoc scripts site src sysconfig
  timeit unittest venv
`);

/** Words that start a sentence or a line of code, and that no program is called. */
export const NOT_PROGRAMS = names(`
  a after all an and any are as assert async at await be before but by can catch check class const
  create def each elif else end error etc except expected finally fn for from func function here if
  import in instead is it its n new no not note of on one only optional or other output pub re-run result
  run see should so some step that the then these they this to try use using var via vs was we
  when where will with without y you your
`);

/** Words that make a line a sentence. */
export const SENTENCE_WORDS = names(
  "a an and are for has in is not of or that the to was will with",
);
