/** Looks up the order that the message names, and refunds its total. */
export const REFUND_STEPS = [
  { id: 'order', type: 'action', action: 'shop.order', with: { id: '{{ message.text }}' } },
  {
    id: 'refund',
    type: 'action',
    action: 'shop.refund',
    with: { id: '{{ message.text }}', amount: '{{ steps.order.output.total }}' },
  },
  { id: 'reply', type: 'reply', text: 'Refund {{ steps.refund.status }}.' },
]
