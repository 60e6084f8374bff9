# Shared by the other scripts, which source it. It changes to the repository's root directory.
# shellcheck shell=bash disable=SC2034

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Outside the clone, so that a fresh clone does not build Bevy again.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/parlour/target}

# Debian package names: the app's build dependencies, the libraries that it loads to open its window, and a
# graphics driver.
build_packages=(gcc libc6-dev pkg-config libasound2-dev libwayland-dev libxkbcommon-dev)
window_packages=(
    libvulkan1 libx11-6 libx11-xcb1 libxcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0
)
driver_package=mesa-vulkan-drivers
app_packages=("${build_packages[@]}" "${window_packages[@]}" "$driver_package")

# rustup changes PATH only for shells that start after it.
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
if ! command -v cargo >/dev/null; then
    echo "Parlour needs Rust 1.95 or later: see https://rustup.rs" >&2
    exit 1
fi

# Installs those of the given Debian packages that are missing, printing their names first.
install_missing_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        if [[ $(uname) == Linux ]]; then
            echo "This needs your system's equivalents of these Debian packages: $*" >&2
        fi
        return
    fi

    local package missing=() as_root=()
    for package; do
        if [[ $(dpkg-query -W -f ' ${db:Status-Status}' "$package" 2>/dev/null) != *' installed'* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Run this as root first: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing system packages: ${missing[*]}" >&2
    # One unreachable third-party source fails the update, yet need not stop the installation.
    "${as_root[@]}" apt-get update -q || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -q -y --no-install-recommends "${missing[@]}"
}
