# From the checkout: micromamba create -f environment.yml (or conda env create -f environment.yml)
name: mdalib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - beautifulsoup4>=4.13.5
  - cloudpickle>=3
  - filelock>=3.16
  - ipykernel>=6.29,!=7.0.*
  - ipywidgets>=8.1
  - joblib>=1.5.3
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - matplotlib-base>=3.10
  - nbconvert>=7.16.5
  - numpy>=2
  - pandas>=3
  - papermill>=2.6
  - platformdirs>=4
  - pyarrow>=17
  - pylatexenc>=2.10
  - pyyaml>=6
  - requests>=2.32
  - scikit-learn>=1.6
  - scipy>=1.14
  - seaborn-base>=0.13.2
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - -e .
