! Ferry for Fortran 2018. Compile this file and fortran.c with your program; ferry.h is the reference.
!
!  - Where C takes a view, a kernel takes a view, an array, a section or a scalar. Nothing is copied to do so.
!  - Axes keep their order: a(i, j) is the element [i - 1, j - 1]. Indices, axes and splits count from 0, as in C.
!  - ferry_in(a) and ferry_out(a) make a view that outlives the call, so `a` must be a TARGET or a POINTER.
!  - Options are optional. Tables and buffers are type(c_ptr). A string that is NULL in C is empty.
module ferry
    use, intrinsic :: iso_c_binding, only: c_double, c_int, c_int64_t, c_null_ptr, c_ptr, c_size_t
    implicit none

    character(*), parameter :: FERRY_VERSION = "0.2.1"
    integer(c_int), parameter :: FERRY_HOST = -1, FERRY_MAX_RANK = 8, FERRY_CONJUGATE = 1, FERRY_MULTIPLY = 2
    integer(c_int64_t), parameter :: FERRY_ULP_NAN = -1

    enum, bind(C)
        enumerator :: FERRY_OK = 0, FERRY_BAD_ARGUMENT, FERRY_BAD_DATA, FERRY_BAD_DEVICE, FERRY_NO_MEMORY, &
            FERRY_STALE_VIEW, FERRY_TRUNCATED
        enumerator :: FERRY_BIND_AUTO = 0, FERRY_BIND_SPREAD, FERRY_BIND_COMPACT, FERRY_BIND_OFF
        enumerator :: FERRY_F16 = 0, FERRY_BF16, FERRY_F32, FERRY_F64, FERRY_C64, FERRY_C128, &
            FERRY_I8, FERRY_I16, FERRY_I32, FERRY_I64, FERRY_U8, FERRY_U16, FERRY_U32, FERRY_U64
        ! Fortran cannot tell C's FERRY_FILL from ferry_fill.
        enumerator :: FERRY_CLAMP = 0, FERRY_FILL_EDGE, FERRY_EXTRAPOLATE, FERRY_FAIL
        enumerator :: FERRY_LEFT = 0, FERRY_RIGHT
        enumerator :: FERRY_NORM_BACKWARD = 0, FERRY_NORM_FORWARD, FERRY_NORM_ORTHO
        enumerator :: FERRY_FFT_FORWARD = 0, FERRY_FFT_INVERSE
        enumerator :: FERRY_REPORT_TRUNCATION = 0, FERRY_KEEP_FIRST, FERRY_KEEP_LAST
    end enum

    type, bind(C) :: ferry_placement
        integer(c_int) :: policy = FERRY_BIND_AUTO, max_threads = 0, local_rank = 0, local_ranks = 0
    end type

    type, bind(C) :: ferry_view
        type(c_ptr) :: data
        integer(c_int64_t) :: shape(FERRY_MAX_RANK), stride(FERRY_MAX_RANK)
        integer(c_int) :: rank, type, device, writable
        type(c_ptr) :: fault, owner
        integer(c_int64_t) :: taken
    end type

    type, bind(C) :: ferry_buffer_state
        integer(c_int64_t) :: size, bytes_moved
        integer(c_int) :: type, device, host_is_current, device_is_current
    end type

    type, bind(C) :: ferry_edge
        integer(c_int) :: mode = FERRY_CLAMP
        real(c_double) :: value = 0, imag = 0
    end type

    type, bind(C) :: ferry_interp_options
        type(ferry_edge) :: left = ferry_edge(), right = ferry_edge()
        real(c_double) :: period = 0
        integer(c_int) :: assume_sorted = 0
    end type

    type, bind(C) :: ferry_ragged_options
        integer(c_int) :: pad_left = 0, truncation = FERRY_REPORT_TRUNCATION
        type(c_ptr) :: lengths = c_null_ptr ! c_loc of a view
    end type

    ! A view of an array; or, as in C, of an address, which also serves device memory and the types that Fortran lacks.
    interface ferry_in
        type(ferry_view) function ferry_f_in(array) bind(C)
            import
            type(*), intent(in), target :: array(..)
        end function
        type(ferry_view) function ferry_in(data, type, n) bind(C)
            import
            type(c_ptr), value :: data
            integer(c_int), value :: type
            integer(c_int64_t), value :: n
        end function
    end interface
    interface ferry_out
        type(ferry_view) function ferry_f_out(array) bind(C)
            import
            type(*), intent(inout), target :: array(..)
        end function
        type(ferry_view) function ferry_out(data, type, n) bind(C)
            import
            type(c_ptr), value :: data
            integer(c_int), value :: type
            integer(c_int64_t), value :: n
        end function
    end interface

    ! Devices and memory
    interface
        integer(c_int) function ferry_device_count() bind(C)
            import
        end function
        integer(c_int) function ferry_default_device() bind(C)
            import
        end function
        integer(c_int) function ferry_alloc(memory, bytes, device) bind(C)
            import
            type(c_ptr), intent(out) :: memory
            integer(c_size_t), value :: bytes
            integer(c_int), value :: device
        end function
        subroutine ferry_free(memory, device) bind(C)
            import
            type(c_ptr), value :: memory
            integer(c_int), value :: device
        end subroutine
        subroutine ferry_release_scratch() bind(C)
            import
        end subroutine
    end interface

    ! Threads and placement
    interface
        integer(c_int) function ferry_set_placement(placement) bind(C)
            import
            type(ferry_placement), intent(in), optional :: placement
        end function
        integer(c_int) function ferry_get_placement(placement) bind(C)
            import
            type(ferry_placement), intent(out) :: placement
        end function
        integer(c_int) function ferry_thread_plan(cpus, capacity) bind(C)
            import
            integer(c_int), intent(out) :: cpus(*)
            integer(c_int), value :: capacity
        end function
    end interface

    ! Views
    interface
        integer(c_size_t) function ferry_dtype_size(type) bind(C)
            import
            integer(c_int), value :: type
        end function
        type(ferry_view) function ferry_on_device(v, device) bind(C)
            import
            type(ferry_view), value :: v
            integer(c_int), value :: device
        end function
        type(ferry_view) function ferry_mapped(v, device) bind(C)
            import
            type(ferry_view), value :: v
            integer(c_int), value :: device
        end function
        type(ferry_view) function ferry_read_only(v) bind(C)
            import
            type(ferry_view), value :: v
        end function
        type(ferry_view) function ferry_matrix(v, rows, columns) bind(C)
            import
            type(ferry_view), value :: v
            integer(c_int64_t), value :: rows, columns
        end function
        type(ferry_view) function ferry_matrix_column_major(v, rows, columns) bind(C)
            import
            type(ferry_view), value :: v
            integer(c_int64_t), value :: rows, columns
        end function
        type(ferry_view) function ferry_matrix_pitched(base, rows, columns, pitch) bind(C)
            import
            type(ferry_view), value :: base
            integer(c_int64_t), value :: rows, columns, pitch
        end function
        type(ferry_view) function ferry_strided(base, offset, rank, shape, stride) bind(C)
            import
            type(ferry_view), value :: base
            integer(c_int64_t), value :: offset
            integer(c_int), value :: rank
            integer(c_int64_t), intent(in) :: shape(*), stride(*)
        end function
        type(ferry_view) function ferry_row(matrix, index) bind(C)
            import
            type(ferry_view), value :: matrix
            integer(c_int64_t), value :: index
        end function
        type(ferry_view) function ferry_column(matrix, index) bind(C)
            import
            type(ferry_view), value :: matrix
            integer(c_int64_t), value :: index
        end function
        type(ferry_view) function ferry_block(matrix, first_row, first_column, rows, columns) bind(C)
            import
            type(ferry_view), value :: matrix
            integer(c_int64_t), value :: first_row, first_column, rows, columns
        end function
        type(ferry_view) function ferry_select(v, axis, index) bind(C)
            import
            type(ferry_view), value :: v
            integer(c_int), value :: axis
            integer(c_int64_t), value :: index
        end function
        type(ferry_view) function ferry_slice(v, axis, start, stop, step) bind(C)
            import
            type(ferry_view), value :: v
            integer(c_int), value :: axis
            integer(c_int64_t), value :: start, stop, step
        end function
        type(ferry_view) function ferry_transpose(v) bind(C)
            import
            type(ferry_view), value :: v
        end function
        type(ferry_view) function ferry_permute(v, axes) bind(C)
            import
            type(ferry_view), value :: v
            integer(c_int), intent(in) :: axes(*)
        end function
        type(ferry_view) function ferry_reshape(v, rank, shape) bind(C)
            import
            type(ferry_view), value :: v
            integer(c_int), value :: rank
            integer(c_int64_t), intent(in) :: shape(*)
        end function
        type(ferry_view) function ferry_broadcast(v, rank, shape) bind(C)
            import
            type(ferry_view), value :: v
            integer(c_int), value :: rank
            integer(c_int64_t), intent(in) :: shape(*)
        end function
        type(ferry_view) function ferry_real(v) bind(C)
            import
            type(ferry_view), value :: v
        end function
        type(ferry_view) function ferry_imag(v) bind(C)
            import
            type(ferry_view), value :: v
        end function
        integer(c_int) function ferry_view_status(v) bind(C)
            import
            type(ferry_view), value :: v
        end function
        integer(c_int64_t) function ferry_size(v) bind(C)
            import
            type(ferry_view), value :: v
        end function
        integer(c_int) function ferry_is_contiguous(v) bind(C)
            import
            type(ferry_view), value :: v
        end function
        integer(c_int) function ferry_device_of(v) bind(C)
            import
            type(ferry_view), value :: v
        end function
    end interface

    ! Copies
    interface
        integer(c_int) function ferry_copy(out, in) bind(C, name="ferry_f_copy")
            import
            type(*) :: out(..)
            type(*), intent(in) :: in(..)
        end function
        integer(c_int) function ferry_fill(out, value) bind(C, name="ferry_f_fill")
            import
            type(*) :: out(..)
            type(*), intent(in) :: value(..)
        end function
    end interface

    ! Mirrored buffers
    interface
        integer(c_int) function ferry_buffer_create(buffer, type, size) bind(C)
            import
            type(c_ptr), intent(out) :: buffer
            integer(c_int), value :: type
            integer(c_int64_t), value :: size
        end function
        subroutine ferry_buffer_destroy(buffer) bind(C)
            import
            type(c_ptr), value :: buffer
        end subroutine
        type(ferry_view) function ferry_buffer_read(buffer, device) bind(C)
            import
            type(c_ptr), value :: buffer
            integer(c_int), value :: device
        end function
        type(ferry_view) function ferry_buffer_write(buffer, device) bind(C)
            import
            type(c_ptr), value :: buffer
            integer(c_int), value :: device
        end function
        integer(c_int) function ferry_buffer_discard(buffer) bind(C)
            import
            type(c_ptr), value :: buffer
        end function
        integer(c_int) function ferry_buffer_resize(buffer, size) bind(C)
            import
            type(c_ptr), value :: buffer
            integer(c_int64_t), value :: size
        end function
        integer(c_int) function ferry_buffer_append(buffer, values) bind(C, name="ferry_f_buffer_append")
            import
            type(c_ptr), value :: buffer
            type(*), intent(in) :: values(..)
        end function
        integer(c_int) function ferry_buffer_move(buffer, device) bind(C)
            import
            type(c_ptr), value :: buffer
            integer(c_int), value :: device
        end function
        type(ferry_buffer_state) function ferry_buffer_query(buffer) bind(C)
            import
            type(c_ptr), value :: buffer
        end function
    end interface

    ! Interpolation and search
    interface
        integer(c_int) function ferry_interp(out, x, xp, fp, options) bind(C, name="ferry_f_interp")
            import
            type(*) :: out(..)
            type(*), intent(in) :: x(..), xp(..), fp(..)
            type(ferry_interp_options), intent(in), optional :: options
        end function
        integer(c_int) function ferry_searchsorted(out, x, knots, side) bind(C, name="ferry_f_searchsorted")
            import
            type(*) :: out(..)
            type(*), intent(in) :: x(..), knots(..)
            integer(c_int), value :: side
        end function
        integer(c_int) function ferry_interp_at(out, x, indices, xp, fp, options) bind(C, name="ferry_f_interp_at")
            import
            type(*) :: out(..)
            type(*), intent(in) :: x(..), indices(..), xp(..), fp(..)
            type(ferry_interp_options), intent(in), optional :: options
        end function
    end interface

    ! Prepared tables. A lookup is a C struct, for the C part of a program.
    interface
        integer(c_int) function ferry_table_create(table, knots, values, options, device) &
            bind(C, name="ferry_f_table_create")
            import
            type(c_ptr), intent(out) :: table
            type(*), intent(in) :: knots(..), values(..)
            type(ferry_interp_options), intent(in), optional :: options
            integer(c_int), value :: device
        end function
        subroutine ferry_table_destroy(table) bind(C)
            import
            type(c_ptr), value :: table
        end subroutine
        integer(c_int) function ferry_table_set_values(table, values) bind(C, name="ferry_f_table_set_values")
            import
            type(c_ptr), value :: table
            type(*), intent(in) :: values(..)
        end function
        integer(c_int) function ferry_table_eval(out, x, table) bind(C, name="ferry_f_table_eval")
            import
            type(*) :: out(..)
            type(*), intent(in) :: x(..)
            type(c_ptr), value :: table
        end function
        integer(c_int) function ferry_table_eval_columns(out, x, table, first, count) &
            bind(C, name="ferry_f_table_eval_columns")
            import
            type(*) :: out(..)
            type(*), intent(in) :: x(..)
            type(c_ptr), value :: table
            integer(c_int64_t), value :: first, count
        end function
        integer(c_int) function ferry_table_lookup(lookup, table) bind(C)
            import
            type(c_ptr), value :: lookup, table
        end function
    end interface

    ! Floating-point spacing. Distances are integer(c_int64_t), holding the bits of C's unsigned ones.
    interface
        integer(c_int) function ferry_spacing(out, x) bind(C, name="ferry_f_spacing")
            import
            type(*) :: out(..)
            type(*), intent(in) :: x(..)
        end function
        integer(c_int) function ferry_nextafter(out, x, toward) bind(C, name="ferry_f_nextafter")
            import
            type(*) :: out(..)
            type(*), intent(in) :: x(..), toward(..)
        end function
        integer(c_int) function ferry_ulp_distance(out, a, b) bind(C, name="ferry_f_ulp_distance")
            import
            type(*) :: out(..)
            type(*), intent(in) :: a(..), b(..)
        end function
        integer(c_int) function ferry_max_ulp_distance(distance, position, a, b) &
            bind(C, name="ferry_f_max_ulp_distance")
            import
            integer(c_int64_t), intent(out) :: distance
            integer(c_int64_t), intent(out), optional :: position
            type(*), intent(in) :: a(..), b(..)
        end function
    end interface

    ! FFT scaling
    interface
        integer(c_int) function ferry_fft_scale(out, in, scale, flags) bind(C, name="ferry_f_fft_scale")
            import
            type(*) :: out(..)
            type(*), intent(in) :: in(..)
            real(c_double), value :: scale
            integer(c_int), value :: flags
        end function
        integer(c_int) function ferry_fft_normalize(out, in, dimensions, lengths, norm, direction, flags) &
            bind(C, name="ferry_f_fft_normalize")
            import
            type(*) :: out(..)
            type(*), intent(in) :: in(..)
            integer(c_int), value :: dimensions, norm, direction, flags
            integer(c_int64_t), intent(in) :: lengths(*)
        end function
    end interface

    ! Ragged arrays
    interface
        integer(c_int) function ferry_ragged_to_dense(out, values, splits, fill, options) &
            bind(C, name="ferry_f_ragged_to_dense")
            import
            type(*) :: out(..)
            type(*), intent(in) :: values(..), splits(..), fill(..)
            type(ferry_ragged_options), intent(in), optional :: options
        end function
        integer(c_int) function ferry_dense_to_ragged(values, dense, splits, options) &
            bind(C, name="ferry_f_dense_to_ragged")
            import
            type(*) :: values(..)
            type(*), intent(in) :: dense(..), splits(..)
            type(ferry_ragged_options), intent(in), optional :: options
        end function
        integer(c_int) function ferry_lengths_to_splits(splits, lengths) bind(C, name="ferry_f_lengths_to_splits")
            import
            type(*) :: splits(..)
            type(*), intent(in) :: lengths(..)
        end function
        integer(c_int) function ferry_longest_row(length, splits) bind(C, name="ferry_f_longest_row")
            import
            integer(c_int64_t), intent(out) :: length
            type(*), intent(in) :: splits(..)
        end function
    end interface

    private :: length_of, copy_text

contains

    pure integer function length_of(string)
        use, intrinsic :: iso_c_binding, only: c_associated
        type(c_ptr), value :: string
        interface
            pure integer(c_size_t) function strlen(string) bind(C)
                import
                type(c_ptr), value :: string
            end function
        end interface
        length_of = 0
        if (c_associated(string)) length_of = int(strlen(string))
    end function

    subroutine copy_text(text, string)
        use, intrinsic :: iso_c_binding, only: c_char, c_f_pointer
        character(*), intent(out) :: text
        type(c_ptr), value :: string
        character(kind=c_char), pointer :: letters(:)
        text = ""
        if (length_of(string) == 0) return
        call c_f_pointer(string, letters, [length_of(string)])
        text = transfer(letters, repeat(" ", size(letters)))
    end subroutine

    ! These results are not allocatable: gfortran would keep their lengths in static variables, which threads share.

    function ferry_last_error() result(text)
        interface
            pure type(c_ptr) function c_last_error() bind(C, name="ferry_last_error")
                import
            end function
        end interface
        character(length_of(c_last_error())) :: text
        call copy_text(text, c_last_error())
    end function

    function ferry_why_no_device() result(text)
        interface
            pure type(c_ptr) function c_why_no_device() bind(C, name="ferry_why_no_device")
                import
            end function
        end interface
        character(length_of(c_why_no_device())) :: text
        call copy_text(text, c_why_no_device())
    end function

    function ferry_host_isa() result(text)
        interface
            pure type(c_ptr) function c_host_isa() bind(C, name="ferry_host_isa")
                import
            end function
        end interface
        character(length_of(c_host_isa())) :: text
        call copy_text(text, c_host_isa())
    end function

    function ferry_why_no_binding() result(text)
        interface
            pure type(c_ptr) function c_why_no_binding() bind(C, name="ferry_why_no_binding")
                import
            end function
        end interface
        character(length_of(c_why_no_binding())) :: text
        call copy_text(text, c_why_no_binding())
    end function

end module
