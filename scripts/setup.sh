# Sourced by the other scripts: installs what a fresh Debian 12 or later lacks, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
    build-essential meson ninja-build pkgconf gettext libxml2-utils
    libgtk-4-dev libadwaita-1-dev libepoxy-dev libvips-dev libheif-dev libraw-dev libpng-dev liblcms2-dev
    libopenexr-dev libxxhash-dev libavcodec-dev libavfilter-dev libavformat-dev libzimg-dev
    libcurl4-openssl-dev libjson-glib-dev libmatio-dev libsqlite3-dev libwebp-dev libexempi-dev libass-dev
    libzstd-dev libsdl2-dev
)
# Loaded only when running: certificates, icons and OpenGL.
run_packages=(ca-certificates shared-mime-info librsvg2-common adwaita-icon-theme libgl1 libgl1-mesa-dri libegl1 libgles2)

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

# From libheif 1.16 on, the codecs of HEIC and AVIF are packages of their own.
libheif_plugins() {
    command -v apt-cache >/dev/null || return 0
    apt-cache pkgnames libheif-plugin- | grep -xE "libheif-plugin-($1)" || true
}

# Debian has no OpenVINO. Intel's wheel holds the C library, but under versioned names and with no .pc file.
install_openvino() {
    local version=2026.5.1 folder=$root/.deps/openvino platform hash
    export PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$root/.deps
    pkg-config --exists 'openvino >= 2024' && return
    case $(uname -m) in
    x86_64) platform=manylinux_2_28_x86_64 hash=edbdf0c106b3bd6c303efb890994cb3c9e5d603c0b694aa4b5e18f7205ac99e6 ;;
    aarch64) platform=manylinux_2_35_aarch64 hash=089ae7a6e2a0b934056e2ac89f447b667e07a328e9ba72a7671425794bbc9b4e ;;
    *) echo "Intel builds no OpenVINO for $(uname -m). Install version 2024 or later first." >&2 && return 1 ;;
    esac
    install_packages python3-pip
    echo "Installing OpenVINO $version" >&2
    # Only the C library is used, so the wheel for one Python serves every system.
    /usr/bin/python3 -m pip install --quiet --root-user-action=ignore --no-deps --upgrade --target "$root/.deps" \
        --python-version 3.11 --platform "$platform" --require-hashes -r <(echo "openvino==$version --hash=sha256:$hash") >&2
    ln -sf "$(basename "$folder"/libs/libopenvino_c.so.*)" "$folder/libs/libopenvino_c.so"
    cat >"$root/.deps/openvino.pc" <<END
prefix=\${pcfiledir}/openvino
bundled_libraries=$(cd "$folder/libs" && echo libopenvino.so.* libopenvino_{c.so.*,onnx_frontend.*,*_[cg]pu_plugin.so} libtbb*.so.* libhwloc*)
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
    local decoders
    install_packages "${build_packages[@]}" "${run_packages[@]}" "$@"
    mapfile -t decoders < <(libheif_plugins 'libde265|dav1d')
    run_packages+=("${decoders[@]}")
    install_packages "${decoders[@]}"
    install_openvino
    build build
}

set_up_tests() {
    local encoders
    set_up ffmpeg imagemagick libimage-exiftool-perl libheif-examples libgs-common poppler-utils openexr openimageio-tools locales xvfb xauth xdotool \
        fonts-dejavu-core python3-pytest python3-pytest-xdist python3-numpy python3-pil python3-scipy python3-h5py python3-onnx
    mapfile -t encoders < <(libheif_plugins 'x265|aomenc')
    install_packages "${encoders[@]}"
    "$root/build/src/cli/relievo-cli" models fetch dinov2
    "$root/build/src/cli/relievo-cli" models fetch sam
    "$root/build/src/cli/relievo-cli" models fetch dinov2-base
    "$root/build/src/cli/relievo-cli" models fetch dpt
}
