import { createElement } from 'react';
import { addComment } from './actions';

export default function Page() {
  return createElement('form', { action: addComment });
}
