target_sources(omniarray_sdk PRIVATE families.cpp prelude.cpp)
file(GLOB parts CONFIGURE_DEPENDS parts/*.h)
omniarray_embed(omniarray_sdk ${parts})
