// The options that take a value, which must be known to tell a value from an operand.

import { names } from "../names.ts";

const TABLE: readonly (readonly [programs: string, options: string])[] = [
  [
    "curl",
    `-A -b -c -C -d -D -e -E -F -H -K -m -o -r -T -u -U -w -x -X -y -Y -z --cacert --cert --config
    --connect-timeout --cookie --cookie-jar --data --data-binary --data-raw --data-urlencode --dump-header
    --form --header --json --key --limit-rate --max-filesize --max-redirs --max-time --oauth2-bearer --output
    --output-dir --proto --proxy --range --referer --request --resolve --retry --retry-delay
    --retry-max-time --unix-socket --upload-file --url --user --user-agent --write-out`,
  ],
  [
    "wget",
    `-a -A -e -i -l -o -O -P -t -T -U -w --directory-prefix --header --output-document --password
    --post-data --post-file --timeout --tries --user --user-agent`,
  ],
  ["ssh", "-b -c -D -E -F -i -J -l -L -o -p -R -S -W"],
  ["scp sftp", "-c -F -i -J -l -o -P"],
  ["rsync", "-e -f --exclude --exclude-from --filter --include --rsh"],
  ["nc ncat netcat telnet ping", "-c -e -i -p -s -t -w -W"],
  ["git", "-b -c -C -m -o --branch --depth --filter --git-dir --origin --work-tree"],
  ["gh", "-f -F -H -q -R -X --jq --method --repo"],
  [
    "pip pipx uv uvx poetry pdm pipenv pixi hatch",
    `-c -C -e -f -G -i -p -r -t -w --constraint --directory --editable
    --env-file --extra --extra-index-url --find-links --from --group --index --index-url --no-binary --only-binary
    --optional --package --platform --prefix --project --python --python-version --requirement --root --spec
    --target --timeout --trusted-host --upgrade-strategy --with --with-requirements`,
  ],
  ["conda mamba micromamba", "-c -f -n -p --channel --file --name --prefix"],
  ["npm pnpm yarn bun", "-C -F -w --cwd --dir --filter --prefix --registry --tag --workspace"],
  ["npx pnpx bunx", "-p --package --registry"],
  ["apt apt-get dnf yum apk", "-o -t --repository --virtual"],
  ["cargo gem", "-F -p -v --bin --branch --features --git --path --rev --root --tag --version"],
  [
    "docker podman",
    `-e -f -h -H -l -m -p -u -v -w --add-host --cap-add --cap-drop --cpus --device --entrypoint
    --env --env-file --gpus --group-add --hostname --ipc --label --memory --mount --name --net --network --pid
    --platform --publish --restart --runtime --security-opt --shm-size --tmpfs --ulimit --user --volume --workdir`,
  ],
  [
    "ros2 rostopic rosservice rosparam",
    `-n -p -r -t -w --keep-alive --max-wait-time-secs --node-name --print
    --qos-depth --qos-durability --qos-history --qos-liveliness --qos-profile --qos-reliability --rate
    --spin-time --timeout --times --wait-matching-subscriptions`,
  ],
  ["agent-browser playwright-cli", "-s --filename --session"],
  ["psql pg_dump mysql mysqldump redis-cli mosquitto_pub mosquitto_sub", "-h --host"],
  [
    "aws",
    "--acl --endpoint-url --exclude --include --output --profile --query --region --storage-class",
  ],
  ["kubectl oc", "-c -f -l -n -o -p --context --kubeconfig --namespace"],
  ["code cursor", "--install-extension"],
  ["security", "-a -s"],
  ["gz ign", "-m -p -t"],
  ["sudo doas", "-C -D -g -h -p -u --group --user"],
  ["env", "-C -u --chdir --unset"],
  ["timeout", "-k -s --kill-after --signal"],
  ["nice ionice watch", "-c -n --interval"],
  ["xargs parallel", "-a -d -E -I -j -L -n -P -s"],
  ["sshpass", "-f -p"],
  ["flock", "-w"],
  ["sh bash zsh dash ksh ash fish su", "-c -o"],
  ["python", "-c -m -W -X"],
  ["node", "-e -p -r --eval --import --print --require"],
  ["sed gsed", "-e -f --expression --file"],
  ["awk gawk mawk", "-f -F -v"],
  ["head tail", "-c -n --bytes --lines"],
  ["nl", "-b -d -f -h -i -l -n -s -v -w"],
  ["stdbuf", "-e -i -o"],
  ["cp mv ln install", "-g -m -o -t --target-directory"],
  ["mkdir", "-m"],
  ["touch truncate shred", "-d -n -r -s -t"],
  ["tar", "-C -f --directory --exclude --file"],
  ["unzip", "-d -x"],
  ["sort", "-k -o -t"],
];

export const VALUE_OPTIONS: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  TABLE.flatMap(([programs, options]) =>
    [...names(programs)].map((name) => [name, names(options)])
  ),
);
