# Everything that builds worldfarm, for a machine where you are not root. See docs/install.md.
name: worldfarm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64 >=16
  - gxx_linux-64 >=16
  - cmake >=4.4
  - nodejs >=26
  - ninja
  - pkg-config
  - openmpi
  - hdf5 >=2
  - libboost-devel
  - nlohmann_json
  - tomlplusplus
  - libsqlite
  - xxhash
  - libdeflate
  - isa-l
  - zlib
  - libpng
  - libtiff
  - giflib >=6
  - cairo
  - freetype
  - cpp-httplib
  - minizip
  - expat
  - glib
  - xorg-xorgproto
  - liblzma-devel
  - zstd
  - font-ttf-dejavu
