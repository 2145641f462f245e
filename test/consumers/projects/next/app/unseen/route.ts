export const GET = () => new Response('wrong password', { status: 401 });
