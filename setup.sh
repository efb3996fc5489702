#!/usr/bin/env bash
# Installs the project into .venv/ (once), then runs any given command there:
#   ./setup.sh pytest
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$root/.venv
stamp=$venv/installed
wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"

fail() {
    echo "setup.sh: $1" >&2
    exit 2
}

install() {
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' ||
        fail "this needs python3, version 3.10 or newer."
    echo "Installing into $venv. This takes a minute or two, once." >&2
    # An environment that was moved, cut short or left by another Python is made afresh.
    if ! grep -qsF "$venv" "$venv/bin/pip" || ! "$venv/bin/pip" --version &>/dev/null; then
        python3 -c 'import ensurepip, venv' 2>/dev/null ||
            fail "python3 cannot make a virtual environment. On Debian or Ubuntu, run: sudo apt-get install python3-venv"
        python3 -m venv --clear "$venv"
    fi
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint "$root/constraints.txt" --editable "$root[server,dask,dev]" ||
        fail "pip could not install the libraries. Mend the cause above and run this again."
    echo "$wanted" >"$stamp"
    # Compiling the built-in course's keys now makes the first command as quick as the later ones.
    "$venv/bin/python" -m compileall -q "$root/grader" || true
    "$venv/bin/grader" list --course "$root" >/dev/null || true
}

if [[ ! -x $venv/bin/python || $(cat "$stamp" 2>/dev/null) != "$wanted" ]]; then
    install >&2 </dev/null
fi

if (($#)); then
    PATH=$venv/bin:$PATH exec "$@"
fi
