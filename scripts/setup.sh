# Sourced by the other scripts: installs what a fresh Debian 12 or later lacks, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
    build-essential meson ninja-build pkgconf gettext libxml2-utils python3-markdown
    libgtk-4-dev libadwaita-1-dev libepoxy-dev libvips-dev libheif-dev libraw-dev libpng-dev liblcms2-dev
    libopenexr-dev libxxhash-dev libavcodec-dev libavfilter-dev libavformat-dev libzimg-dev
    libcurl4-openssl-dev libjson-glib-dev libmatio-dev libsqlite3-dev libwebp-dev libexempi-dev libass-dev
    libexif-dev libzstd-dev libsdl2-dev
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

# unpack_wheel FOLDER PLATFORM NAME==VERSION HASH. Only C libraries are used, so the wheel for one Python serves every system.
unpack_wheel() {
    install_packages python3-pip
    /usr/bin/python3 -m pip install --quiet --root-user-action=ignore --no-deps --upgrade --target "$1" \
        --python-version 3.11 --platform "$2" --require-hashes -r <(echo "$3 --hash=sha256:$4") >&2
}

# Intel's wheel, unpacked in .deps, holds the C library, but under versioned names and with no .pc file.
describe_openvino() {
    local version=$1 folder=$root/.deps/openvino
    ln -sf "$(basename "$folder"/libs/libopenvino_c.so.*)" "$folder/libs/libopenvino_c.so"
    cat >"$root/.deps/openvino.pc" <<END
prefix=\${pcfiledir}/openvino
bundled_libraries=$(cd "$folder/libs" && echo libopenvino.so.* libopenvino_{c.so.*,onnx_frontend.*,ir_frontend.*,*_cpu_plugin.so} libtbb*.so.* libhwloc*)
bundled_licences=\${pcfiledir}/openvino-$version.dist-info/licenses
Name: OpenVINO
Description: OpenVINO's C API
Version: $version
Cflags: -I\${prefix}/include
Libs: -L\${prefix}/libs -lopenvino_c
END
}

# Debian has no OpenVINO.
install_openvino() {
    local version=2026.5.1 platform hash
    export PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$root/.deps
    # Earlier checkouts left out the reader of compiled models.
    grep -qs ir_frontend "$root/.deps/openvino.pc" || rm -f "$root/.deps/openvino.pc"
    pkg-config --exists 'openvino >= 2024' && return
    case $(uname -m) in
    x86_64) platform=manylinux_2_28_x86_64 hash=edbdf0c106b3bd6c303efb890994cb3c9e5d603c0b694aa4b5e18f7205ac99e6 ;;
    aarch64) platform=manylinux_2_35_aarch64 hash=089ae7a6e2a0b934056e2ac89f447b667e07a328e9ba72a7671425794bbc9b4e ;;
    *) echo "Intel builds no OpenVINO for $(uname -m). Install version 2024 or later first." >&2 && return 1 ;;
    esac
    echo "Installing OpenVINO $version" >&2
    unpack_wheel "$root/.deps" "$platform" "openvino==$version" "$hash"
    describe_openvino "$version"
}

# Keeps what the programs load of the two wheels that are unpacked in .deps/card-wheels.
keep_card_libraries() {
    local folder=$root/.deps/card wheels=$root/.deps/card-wheels
    mkdir -p "$folder" &&
        cp "$wheels"/onnxruntime_ep_webgpu/*.so "$wheels"/onnxruntime/{capi/libonnxruntime_providers_shared.so,LICENSE,ThirdPartyNotices.txt} "$folder" &&
        mv "$wheels"/onnxruntime/capi/libonnxruntime.so.* "$folder/libonnxruntime.so" &&
        rm -r "$wheels"
}

# ONNX Runtime and its WebGPU plug-in run the networks on a graphics card. The programs load them if they are there.
install_card_runtime() {
    local folder=$root/.deps/card wheels=$root/.deps/card-wheels platform runtime_hash plugin_hash
    [[ -e $folder/libonnxruntime.so ]] && return
    platform=manylinux_2_28_$(uname -m)
    case $(uname -m) in
    x86_64)
        runtime_hash=5a34fc4dfeb5a7b4a74c95dcba1e773d722abda720b474edf1b0c419dc6d163d
        plugin_hash=b6baa3e223d9a679023388b1179e5597b6bc0d282ba72f2afe38d46ef37deeb4
        ;;
    aarch64)
        runtime_hash=2303372a85299b6757b0e11e1cbf13e410ddf7e10c37f4b37e99d1c90e7daf7c
        plugin_hash=d39e0769f8b2ff7a4b04a492ef882510474d52cf722408d393569b36558b2829
        ;;
    *) return 1 ;;
    esac
    echo "Installing ONNX Runtime" >&2
    install_packages libvulkan1 mesa-vulkan-drivers &&
        unpack_wheel "$wheels" "$platform" onnxruntime==1.32.0 "$runtime_hash" &&
        unpack_wheel "$wheels" "$platform" onnxruntime-ep-webgpu==0.5.0 "$plugin_hash" &&
        keep_card_libraries
}

has_graphics_card() {
    [[ -e /dev/nvidiactl ]] || compgen -G '/dev/dri/renderD*' >/dev/null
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
    ! has_graphics_card || install_card_runtime || echo "Going on without the graphics card." >&2
    build build
}

set_up_tests() {
    local encoders
    set_up ffmpeg imagemagick libimage-exiftool-perl libheif-examples libgs-common poppler-utils openexr openimageio-tools locales xvfb xauth xdotool mkvtoolnix \
        fonts-dejavu-core python3-pytest python3-pytest-xdist python3-numpy python3-pil python3-scipy python3-h5py python3-onnx
    mapfile -t encoders < <(libheif_plugins 'x265|aomenc')
    install_packages "${encoders[@]}"
    "$root/build/src/cli/relievo-cli" models fetch dinov2
    "$root/build/src/cli/relievo-cli" models fetch sam
}

# A real depth model, and a graphics card in software. ONNX Runtime refuses Debian 12's, which is too old.
set_up_large_tests() {
    "$root/build/src/cli/relievo-cli" models fetch dpt
    install_packages strace
    install_card_runtime
    [[ -d $root/.deps/lavapipe/share/vulkan ]] && return
    if ! command -v micromamba >/dev/null; then
        echo "The graphics card is tested on conda-forge's lavapipe. Install micromamba first." >&2
        return 1
    fi
    micromamba create --yes --quiet --prefix "$root/.deps/lavapipe" --channel conda-forge mesa-lavapipe=26 >&2
}
