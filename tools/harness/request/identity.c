// The build compiles this file again for each lab, with that lab's LAB_NUMBER. descriptor.h
// declares these two.
const char lab_number[] = LAB_NUMBER, lab_name[] = "lab " LAB_NUMBER;
