add_room(USES odata/wire odata/filter odata/model platform
         FOLDERS engine index inspect layers tree
         PRIVATE lmdb::lmdb xxhash::xxhash)
