! Array sections from inside a parallel loop, and then the same work on the default device:
!     gfortran -fopenmp $(pkg-config --variable=fortran_sources ferry) sections.f90 $(pkg-config --libs ferry)
program sections
    use, intrinsic :: iso_c_binding
    use ferry
    implicit none
    integer, parameter :: levels = 64, columns = 100
    real(c_double), parameter :: height(3) = [0, 32, 64], temperature(3) = [288, 224, 256]
    real(c_double) :: z(columns, levels), t(columns, levels), again(columns, levels)
    type(ferry_view) :: there
    type(c_ptr) :: memory
    integer :: i, k, device

    z = reshape([((k - 0.125d0 * mod(i, 8), i = 1, columns), k = 1, levels)], shape(z))

    !$omp parallel do
    do i = 1, columns
        call check(ferry_interp(t(i, :), z(i, :), height, temperature))
    end do
    if (any(t /= merge(288 - 2 * z, 192 + z, z < 32))) error stop "wrong on the host"

    device = ferry_default_device()
    call check(ferry_alloc(memory, c_sizeof(z), device))
    there = ferry_on_device(ferry_out(memory, FERRY_F64, size(z, kind=c_int64_t)), device)
    there = ferry_matrix_column_major(there, int(columns, c_int64_t), int(levels, c_int64_t))
    call check(ferry_copy(there, z))
    call check(ferry_interp(there, there, height, temperature))
    call check(ferry_copy(again, there))
    call ferry_free(memory, device)
    if (any(again /= t)) error stop "wrong on the device"
    print "(2a)", "Fortran on ", trim(merge("the host", "a device", device == FERRY_HOST))

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= FERRY_OK) error stop ferry_last_error()
    end subroutine

end program
