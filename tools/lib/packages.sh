# shellcheck shell=bash
# The Debian packages that each task needs, and their installation. Sourced by the scripts in tools/ and by .ci/run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034
build=${PENDULA_BUILD_DIR:-$root/build}

# shellcheck disable=SC2034  # each script uses some of them
{
    build_packages=(ninja-build libhwy-dev libstb-dev libisal-dev libcli11-dev libtomlplusplus-dev
        nlohmann-json3-dev libfmt-dev libboost-dev libqd-dev libminizip-dev zlib1g-dev libcsv-dev fonts-inter libopenmpi-dev)
    viewer_packages=(libglfw3-dev libimgui-dev python3-glad)
    test_packages=(libgtest-dev libgmock-dev python3-pytest python3-numpy python3-pil
        qemu-user python3-zarr python3-venv ffmpeg openmpi-bin xvfb xdotool xclip x11-xserver-utils procps time libgl1 libgl1-mesa-dri)
}

# Installs those of the packages that are missing. Where it cannot, it says so and goes on: on a cluster or a Mac they
# may come from elsewhere, and CMake lists whatever it does not find.
install_missing() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        as_root=(sudo)
        [[ -t 0 ]] || as_root+=(--non-interactive)
    fi
    echo "Installing missing packages: ${missing[*]}" >&2
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    "${apt[@]}" update >/dev/null || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
        echo "Could not install them. An administrator can run: apt-get install ${missing[*]}" >&2
}
