#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
cd "$root"
umask 022

# The image's Python may be too old. uv finds or fetches the version that made this bundle,
# and keeps it where the unprivileged worker can read it.
python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
python3 -m pip install --quiet --upgrade --target tools uv
export UV_PYTHON_INSTALL_DIR=$root/python UV_NO_CACHE=1
tools/bin/uv venv --clear --no-project --python "$(cat source/python-version)" venv
tools/bin/uv pip install --python venv --compile-bytecode -r source/requirements.txt

# lofkit and lofref come with the bundle.
site=$(venv/bin/python -c 'import site; print(site.getsitepackages()[0])')
echo "$root/source/packages" > "$site/lofkit.pth"
venv/bin/python -m compileall -q source/packages
# Fail now if anything is missing, and leave matplotlib's font list in the image.
venv/bin/python -c 'import matplotlib.pyplot, lofref, lofkit.judge.grader, lofkit.gradescope.autograder'
