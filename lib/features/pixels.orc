# SPDX-License-Identifier: MIT

# Luma with the weights of BT.601.
.function hgm_orc_grey
.dest 2 grey gint16
.source 1 red guint8
.source 1 green guint8
.source 1 blue guint8
.temp 2 sum
.temp 2 term

convubw sum, red
mullw sum, sum, 77
convubw term, green
mullw term, term, 150
addw sum, sum, term
convubw term, blue
mullw term, term, 29
addw sum, sum, term
addw sum, sum, 128
shruw grey, sum, 8


.function hgm_orc_widen_bytes
.dest 2 wide guint16
.source 1 bytes guint8

convubw wide, bytes


# HSV's saturation and value, from 0 to 255. Adding 2^23 leaves the nearest whole number in the low
# bits of a float.
.function hgm_orc_saturation_value
.dest 2 saturation guint16
.dest 2 value guint16
.source 1 red guint8
.source 1 green guint8
.source 1 blue guint8
.temp 1 most
.temp 1 chroma
.temp 2 wide
.temp 4 above
.temp 4 below
.const 4 rounder 0x4b000000

maxub most, red, green
maxub most, most, blue
minub chroma, red, green
minub chroma, chroma, blue
subb chroma, most, chroma
convubw value, most
convubw wide, chroma
mullw wide, wide, 255
convuwl above, wide
convlf above, above
maxub most, most, 1
convubw wide, most
convuwl below, wide
convlf below, below
divf above, above, below
addf above, above, rounder
convlw saturation, above
