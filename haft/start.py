"""The script that `haft` and the hooks run in a virtual environment, with `python -S`.

Setting up `site` takes longer than importing the client does, and an answer from the daemon needs no other package.
"""

import sys
lazy import site

if __name__ == "__main__":
    if sys.platlibdir == "lib":
        sys.path.append(__file__.removesuffix("/haft/start.py"))
    else:
        # `site` may reach the package through lib64, and the hooks record that spelling of its path.
        site.main()
    from haft.client import main

    main()
