#!/usr/bin/env bash
# Installs the project into .venv/ (once), then runs any given command there:
#   ./setup.sh pytest
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$root/.venv
stamp=$venv/installed
wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"

if [[ ! -x $venv/bin/python || $(cat "$stamp" 2>/dev/null) != "$wanted" ]]; then
    if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
        echo "setup.sh: python3 must be version 3.10 or newer." >&2
        exit 2
    fi
    echo "Installing into $venv ..." >&2
    python3 -m venv "$venv" >&2
    "$venv/bin/python" -m pip install --quiet --constraint "$root/constraints.txt" \
        --editable "$root[server,dask,dev]" >&2
    echo "$wanted" >"$stamp"
fi

if (($#)); then
    PATH=$venv/bin:$PATH exec "$@"
fi
