- insert:
    - id: dshx
      name: dshx
