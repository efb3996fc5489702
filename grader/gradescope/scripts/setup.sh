#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. Its own harness needs the system's Python
# left as it is, so everything goes into a private virtual environment.
set -euo pipefail
umask 022

cd "$(dirname "${BASH_SOURCE[0]}")"

packages=()
python3 -c 'import ensurepip, venv' 2>/dev/null || packages+=(python3 python3-venv ca-certificates)
if grep -q '^pyseccomp' requirements.txt && [[ $(/sbin/ldconfig -p) != *libseccomp.so* ]]; then
    packages+=(libseccomp2)
fi
if ((${#packages[@]})); then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install --yes --no-install-recommends "${packages[@]}"
fi
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
    echo "This autograder needs Python 3.10 or newer: choose the base image Ubuntu 22.04." >&2
    exit 1
fi

python3 -m venv venv
venv/bin/python -m pip install --quiet --no-cache-dir --disable-pip-version-check \
    --constraint constraints.txt --requirement requirements.txt

# Every submission gets a fresh container, so what is not compiled now is compiled every time.
venv/bin/python -m compileall -q grader
chmod -R go-rwx course
GRADER_CACHE=$PWD/course/cache venv/bin/python -m grader.gradescope.autograder "$PWD"
echo "The autograder is ready."
