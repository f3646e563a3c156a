/* What a compiled native function exports. The core and the compiled code both include this. That
   code sees the user's macros too, so every name here and in the other glue starts with oa_. */
#ifndef OA_GLUE_H
#define OA_GLUE_H

enum oa_glue_kind {
  OA_GLUE_VOID,
  OA_GLUE_BOOL,
  OA_GLUE_SIGNED,
  OA_GLUE_UNSIGNED,
  OA_GLUE_REAL,
  OA_GLUE_CHAR,
  OA_GLUE_RECORD,
  OA_GLUE_DESCRIPTOR,
  OA_GLUE_POINTER,
  OA_GLUE_OTHER
};

enum oa_glue_passing { OA_GLUE_BY_VALUE, OA_GLUE_BY_POINTER, OA_GLUE_BY_REFERENCE };

/* What the compiler says of a value, or of what is pointed to. */
struct oa_glue_type {
  int oa_passing;
  int oa_kind;
  int oa_is_const;
  unsigned long oa_bytes;
  unsigned long oa_alignment;
};

/* What the source says of a parameter. */
struct oa_glue_name {
  const char* oa_name;
  const char* oa_spelling;
  int oa_is_output; /* intent(out) */
  int oa_is_scalar; /* a Fortran scalar, which is passed by reference */
  int oa_rank;      /* of a Fortran array of assumed shape, or else 0; the rest is about that */
  int oa_dtype;
  int oa_is_contiguous;
};

/* With bounds checks, it is called before each access. It returns 0 for one that is astray. */
struct oa_glue_watch {
  int (*oa_check)(void* oa_context, const void* oa_address, unsigned long oa_bytes);
  void* oa_context;
};

/* Takes the message of an exception. */
typedef void (*oa_glue_thrown)(void* oa_context, const char* oa_message);

struct oa_glue {
  int oa_count;
  const struct oa_glue_type* oa_types; /* the result, then each parameter */
  int oa_name_count;
  const struct oa_glue_name* oa_names; /* likewise */
  /* Each argument points to the bytes of a value or of a pointer. The result has 8 bytes. */
  void (*oa_call)(void* const* oa_arguments, void* oa_result, oa_glue_thrown oa_thrown,
                  void* oa_context);
  struct oa_glue_watch* oa_watch;
};

#endif
