add_executable(bare_beast EXCLUDE_FROM_ALL bare_beast.cpp)
target_link_libraries(bare_beast PRIVATE Boost::headers Threads::Threads)

add_executable(bare_lmdb EXCLUDE_FROM_ALL bare_lmdb.cpp)
target_link_libraries(bare_lmdb PRIVATE fmt::fmt lmdb::lmdb)
