---
header:
  profile-version: 1
  binary-name:     './p'
  binary-build-id: 0f8e83388e24a4e7dbe48ceb60dc0166c6e848ec
  profile-flags:   [ sample ]
  profile-origin:  branch profile reader
  profile-events:  'cpu-clock:'
  dfs-order:       false
  hash-func:       xxh3
functions:
  - name:            'cmp/1'
    fid:             7
    hash:            0xFC4724ACCF38EF9D
    exec:            120000
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x7B048D540000
        events:          120000
  - name:            fib
    fid:             8
    hash:            0x6F90D72FBCE7B936
    exec:            139000
    nblocks:         3
    blocks:
      - bid:             0
        insns:           8
        hash:            0x5000C14B38B00000
        events:          139000
      - bid:             1
        insns:           4
        hash:            0x49CB88E72D0011
        events:          225000
      - bid:             2
        insns:           7
        hash:            0xE52D611EC93B0016
        events:          17000
  - name:            main
    fid:             11
    hash:            0x7250977638A198F9
    exec:            0
    nblocks:         4
    blocks:
      - bid:             2
        insns:           5
        hash:            0xEFEB14E09BCC004D
        events:          4000
...
