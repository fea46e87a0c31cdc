worldfarm_add_module(render
  DEPENDS classify
  LIBRARIES PkgConfig::WORLDFARM_CAIRO PkgConfig::WORLDFARM_CODECS
  SOURCES
    canvas.cpp
    captions.cpp
    decorations.cpp
    fantasy.cpp
    frame.cpp
    gullies.cpp
    image.cpp
    labels.cpp
    layers.cpp
    layout.cpp
    natural.cpp
    picture.cpp
    png.cpp
    rivers.cpp
    shading.cpp
    sheet.cpp
    surface.cpp
    symbols.cpp)

# The fonts are embedded, so that maps are identical on every machine and need no font lookup.
function(worldfarm_embed_font name style)
  string(TOUPPER WORLDFARM_${name} variable)
  find_file(${variable} NAMES EBGaramond12-${style}.otf PATHS /usr /usr/local
            PATH_SUFFIXES share/fonts/opentype/ebgaramond
            DOC "A font file for map labels")
  if(NOT ${variable})
    message(FATAL_ERROR "EB Garamond was not found: install fonts-ebgaramond, or name any "
                        "OpenType or TrueType file with -D${variable}=FILE")
  endif()
  worldfarm_embed(render ${name} ${${variable}})
endfunction()
worldfarm_embed_font(roman_font Regular)
worldfarm_embed_font(italic_font Italic)
