# SPDX-License-Identifier: MIT

# sample = (sample * keep + add) / 256
.function hgm_orc_blend_bytes
.dest 1 samples guint8
.source 2 keep guint16
.source 2 add guint16
.temp 2 sum
convubw sum, samples
mullw sum, sum, keep
addw sum, sum, add
convhwb samples, sum

# sample = (sample * keep / 256 + add) & bits
.function hgm_orc_blend_words
.dest 2 samples guint16
.source 2 keep guint16
.source 2 add guint16
.param 2 bits
.temp 4 product
.temp 2 sum
muluwl product, samples, keep
shrul product, product, 8
convlw sum, product
addusw sum, sum, add
andw samples, sum, bits

# Sets the top bit of each key that differs from one of its four neighbours.
.function hgm_orc_mark_rims
.dest 1 marked guint8
.source 1 keys guint8
.source 1 left guint8
.source 1 right guint8
.source 1 above guint8
.source 1 below guint8
.temp 1 own
.temp 1 one
.temp 1 any
loadb own, keys
xorb any, own, left
xorb one, own, right
orb any, any, one
xorb one, own, above
orb any, any, one
xorb one, own, below
orb any, any, one
addusb any, any, 127
andb any, any, 128
orb marked, own, any
