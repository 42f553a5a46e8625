---
header:
  profile-version: 1
  binary-name: app
  profile-flags: [lbr]
functions:
- name: wide
  fid: 1
  hash: 1
  exec: 0
  nblocks: 1
  blocks:
  - bid: 0
    insns: 0
    exec: 1
    succ:
    - {bid: 0, cnt: 120}
- name: narrow
  fid: 2
  hash: 2
  exec: 0
  nblocks: 1
  blocks:
  - bid: 0
    insns: 0
    exec: 1
    succ:
    - {bid: 0, cnt: 880}
