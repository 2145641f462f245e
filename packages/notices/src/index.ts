export { Notices } from './notices';
export { reservationOf } from './reservations';
