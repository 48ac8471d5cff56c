from libc.stdint cimport uint8_t


cdef bytes translate(str cells, dict legend, const uint8_t* codes)
cdef int translate_into(str cells, dict legend, const uint8_t* codes, uint8_t* target) except -1
