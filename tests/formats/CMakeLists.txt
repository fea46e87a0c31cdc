worldfarm_add_tests(formats
  formats_test.cpp
  geojson_test.cpp
  gltf_test.cpp
  height_export_test.cpp
  height_import_test.cpp
  tiles_test.cpp)
