# SPDX-License-Identifier: MIT

# Gives bytes seven binary places.
.function hgm_orc_widen
.dest 2 wide guint16
.source 1 bytes guint8
.temp 2 value

convubw value, bytes
shlw wide, value, 7


# The two taps of a symmetric filter that share a weight, which has sixteen binary places.
.function hgm_orc_add_taps
.dest 2 sum guint16
.source 2 before guint16
.source 2 after guint16
.param 2 weight
.temp 2 pair

addw pair, before, after
mulhuw pair, pair, weight
addw sum, sum, pair


# Adds one channel's squared central differences, across and down, with eight binary places.
.function hgm_orc_add_slopes
.dest 4 squares guint32
.source 2 left guint16
.source 2 right guint16
.source 2 above guint16
.source 2 below guint16
.temp 2 difference
.temp 4 across
.temp 4 down

subw difference, right, left
mulswl across, difference, difference
subw difference, below, above
mulswl down, difference, difference
addl across, across, down
shrul across, across, 6
addl squares, squares, across


# Adding 2^23 leaves the nearest whole number in the low bits of a float.
.function hgm_orc_square_root
.dest 2 roots guint16
.source 4 squares guint32
.temp 4 value
.const 4 rounder 0x4b000000

convlf value, squares
sqrtf value, value
addf value, value, rounder
convlw roots, value
