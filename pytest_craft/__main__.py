from pytest_craft.cli import main

raise SystemExit(main())
