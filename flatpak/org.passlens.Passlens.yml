# flatpak-builder --user --install --install-deps-from=flathub build-flatpak flatpak/org.passlens.Passlens.yml
#
# This manifest parses, but has never been built. Before publishing it, add LLVM's licence to the bundle.
id: org.passlens.Passlens
runtime: org.gnome.Platform
runtime-version: '50'
sdk: org.gnome.Sdk
sdk-extensions:
  - org.freedesktop.Sdk.Extension.llvm21
command: passlens

finish-args:
  - --share=ipc
  - --socket=wayland
  - --socket=fallback-x11
  - --device=dri

cleanup:
  - /include
  - /lib/pkgconfig
  - '*.a'
  - '*.la'

modules:
  # Only for building protobuf-c's generator. This is the last release that needs no Abseil.
  - name: protobuf
    buildsystem: cmake-ninja
    config-opts:
      - -DCMAKE_INSTALL_LIBDIR=lib
      - -Dprotobuf_BUILD_SHARED_LIBS=ON
      - -Dprotobuf_BUILD_TESTS=OFF
    cleanup:
      - '*'
    sources:
      - type: git
        url: https://github.com/protocolbuffers/protobuf.git
        tag: v21.12
        disable-submodules: true

  - name: protobuf-c
    buildsystem: autotools
    cleanup:
      - /bin
    sources:
      - type: archive
        url: https://github.com/protobuf-c/protobuf-c/releases/download/v1.5.2/protobuf-c-1.5.2.tar.gz
        sha256: e2c86271873a79c92b58fef7ebf8de1aa0df4738347a8bd5d4e65a80a16d0d24

  - name: passlens
    buildsystem: meson
    build-options:
      append-path: /usr/lib/sdk/llvm21/bin
      prepend-ld-library-path: /usr/lib/sdk/llvm21/lib
    config-opts:
      - -Dllvm_config=/usr/lib/sdk/llvm21/bin/llvm-config
      - -Dtests=false
    # The extension exists only while building, and the worker needs LLVM at run time.
    post-install:
      - mkdir -p /app/lib && cp -a /usr/lib/sdk/llvm21/lib/libLLVM*.so* /app/lib/
    sources:
      - type: dir
        path: ..
        skip:
          - build
          - build-flatpak
