// Jest loads this before every unit suite, so that one which asks for a program fails even where it is installed.
process.env.UNIT_TESTS_ONLY = '1';
