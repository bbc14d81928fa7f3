# Sourced by the other scripts: installs what a fresh Debian 12 or later lacks, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
    build-essential meson ninja-build pkgconf gettext libxml2-utils
    libgtk-4-dev libadwaita-1-dev libepoxy-dev libgdk-pixbuf-2.0-dev libpng-dev libjpeg-dev liblcms2-dev
    libgexiv2-dev libopenexr-dev libxxhash-dev libavcodec-dev libavfilter-dev libavformat-dev
    libcurl4-openssl-dev libjson-glib-dev libmatio-dev libsqlite3-dev libwebp-dev
)
# Loaded only when running: certificates, picture formats, icons and OpenGL.
run_packages=(
    ca-certificates shared-mime-info heif-gdk-pixbuf libavif-gdk-pixbuf webp-pixbuf-loader librsvg2-common
    adwaita-icon-theme libgl1 libgl1-mesa-dri libegl1 libgles2
)

install_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian; assuming that its equivalents of these are installed: $*" >&2
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Debian has no OpenVINO. Intel's wheel holds the C library, but under versioned names and with no .pc file.
install_openvino() {
    local version=2026.5.1 folder=$root/.deps/openvino
    export PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$root/.deps
    pkg-config --exists 'openvino >= 2024' && return
    install_packages python3-pip
    echo "Installing OpenVINO $version" >&2
    /usr/bin/python3 -m pip install --quiet --root-user-action=ignore --no-deps --upgrade --target "$root/.deps" "openvino==$version" >&2
    ln -sf "$(basename "$folder"/libs/libopenvino_c.so.*)" "$folder/libs/libopenvino_c.so"
    cat >"$root/.deps/openvino.pc" <<END
prefix=\${pcfiledir}/openvino
bundled_libraries=$(cd "$folder/libs" && echo libopenvino.so.* libopenvino_{c.so.*,onnx_frontend.*,intel_cpu_plugin.so} libtbb*.so.* libhwloc*)
bundled_licences=\${pcfiledir}/openvino-$version.dist-info/licenses
Name: OpenVINO
Description: OpenVINO's C API
Version: $version
Cflags: -I\${prefix}/include
Libs: -L\${prefix}/libs -lopenvino_c
END
}

# [target=NAME] build FOLDER [MESON OPTIONS]. Standard output is left to the program that runs next.
build() {
    local folder=$root/$1
    shift
    [[ -f $folder/build.ninja ]] || meson setup "$folder" "$root" "$@" >&2
    [[ $(ninja -C "$folder" -n ${target-}) == *'no work to do'* ]] || ninja -C "$folder" ${target-} >&2
}

set_up() {
    install_packages "${build_packages[@]}" "${run_packages[@]}" "$@"
    install_openvino
    build build
}
