#!/bin/sh
# Installs a version of DSH and the plugin into a scratch home, and fails unless the plugin boots
# and the self-test passes.
#
#   .ci/boot-plugin.sh 'pypi:>=0.2.1rc2' [PACKAGE.tgz]
#   .ci/boot-plugin.sh npm:latest [PACKAGE.tgz]
#
# Without a package, the dshx on PATH installs its own plugin.
set -eu

scratch=$(mktemp -d /var/tmp/dshx-boot-XXXXXX)
trap 'rm -rf "$scratch"' EXIT
case $1 in
    pypi:*)
        python3 -m venv "$scratch/dsh"
        "$scratch/dsh/bin/pip" install --quiet --pre "deepseek-harness-runtime-bin${1#pypi:}"
        ;;
    npm:*) npm install --global --prefix "$scratch/dsh" "@deepseek-ai/dsh@${1#npm:}" ;;
    *)
        echo "give pypi:SPECIFIER or npm:VERSION, not $1" >&2
        exit 2
        ;;
esac
npm install --silent --ignore-scripts --prefix "$scratch/node" pnpm@10
export PATH="$scratch/dsh/bin:$scratch/node/node_modules/.bin:$PATH"
export DSH_HOME="$scratch/home" DSH_TELEMETRY_DISABLED=1
dsh --version

if [ $# -gt 1 ]; then
    dsh plugin --profile web add "$(realpath "$2")"
    dshx="$DSH_HOME/profiles/web/node_modules/dshx/bin/linux-x64/dshx"
else
    dshx=dshx
    "$dshx" plugin install
fi

# Other findings, such as a missing key, are no fault of the plugin.
"$dshx" doctor --profile web --json | tee /dev/stderr | jq --exit-status .plugin.active
"$dshx" doctor --self-test
