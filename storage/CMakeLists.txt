add_room(USES odata/wire odata/filter odata/model platform
         FOLDERS engine index inspect layers tree
         PRIVATE lmdb::lmdb xxhash::xxhash)

# A scan spends a third of its time on rows' checksums, whose loops only this level unrolls.
set_source_files_properties(tree/pieces.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
