from caricato.cli.main import main

raise SystemExit(main())
