from retrofit.cli import main

raise SystemExit(main())
