riskcert_layer(study USES riskcert_saved riskcert_fit riskcert_select riskcert_programs)
# A false alarm of GCC 12 on the audit's nested designated initialisers.
target_compile_options(riskcert_study PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
