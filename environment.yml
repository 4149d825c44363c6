# What `make build`, `make test` and `pip install .` need, without root or apt:
#   conda env create -f environment.yml && conda activate riskcert
name: riskcert
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - make
  - ninja
  - cli11
  - eigen >=3.4
  - libboost-devel >=1.81
  - libutf8proc
  - zlib
  - python >=3.10,<3.14
  - pip
  # For the tests.
  - gtest
  - rapidcheck
