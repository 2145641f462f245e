module.exports = {
  forbidden: [
    {
      name: 'no-cycle',
      comment: 'Imports point one way, those of types too.',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
    {
      name: 'no-cycle-of-packages',
      severity: 'error',
      scope: 'folder',
      from: { path: '^packages/[^/]+$' },
      to: { circular: true },
    },
    {
      name: 'no-path-into-another-package',
      comment: 'Import it by one of the names in the "paths" of tsconfig.base.json.',
      severity: 'error',
      from: { path: '^packages/([^/]+)/' },
      to: { path: '^packages/', pathNot: '^packages/$1/', dependencyTypesNot: ['aliased'] },
    },
    {
      name: 'operators-use-admin',
      comment:
        'The dashboard, the metrics and the store commands ask Admin. Replay is a caller, and may drive a Kernel.',
      severity: 'error',
      from: { path: '^packages/(monitor/src|cli/src/(keys|overrides|top))/' },
      to: {
        path: '^packages/',
        pathNot: [
          '^packages/(monitor|cli|report)/',
          '^packages/limiter/src/admin/index\\.ts$',
          '^packages/core/src/((algorithms|options|platform)/)?index\\.ts$',
          // The command reads a rules file, and opens the store that its flags name.
          '^packages/(rules|redis|sql|mongodb)/',
        ],
      },
    },
  ],
  options: {
    includeOnly: '^packages/[^/]+/src/',
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.base.json' },
  },
};
